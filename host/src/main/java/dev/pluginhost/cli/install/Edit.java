package dev.pluginhost.cli.install;

import com.google.common.base.Ascii;
import dev.pluginhost.base.platform.BusyFiles;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.cli.edit.TextFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A change to one file that has been worked out, and not yet made. Failures name the file. */
record Edit(Addition addition, TextFile before, String after) {
  /** What became of a file or folder. */
  enum Change {
    UNCHANGED("Unchanged:"),
    CREATED("Wrote"),
    UPDATED("Updated"),
    REMOVED("Removed");

    private final String verb;

    Change(String verb) {
      this.verb = verb;
    }

    String label() {
      return Ascii.toLowerCase(name());
    }
  }

  record Outcome(Path file, Change change, Optional<Path> backup) {
    static Outcome removed(Path path) {
      return new Outcome(path, Change.REMOVED, Optional.empty());
    }

    @Override
    public String toString() {
      return change.verb + " " + file + backup.map(path -> " (backup: " + path + ")").orElse("");
    }
  }

  static Edit adding(Addition addition) throws IOException {
    try {
      TextFile file = TextFile.read(addition.file());
      return new Edit(addition, file, addition.addTo(file.text())).ifPossible();
    } catch (IOException e) {
      throw failure(addition, e);
    }
  }

  static Edit removing(Addition addition) throws IOException {
    try {
      TextFile file = TextFile.read(addition.file());
      return new Edit(
              addition, file, original(addition, file).orElse(addition.removeFrom(file.text())))
          .ifPossible();
    } catch (IOException e) {
      throw failure(addition, e);
    }
  }

  boolean changesFile() {
    return !after.equals(before.text());
  }

  Outcome apply() throws IOException {
    Path file = before.path();
    if (!changesFile()) {
      return new Outcome(file, Change.UNCHANGED, Optional.empty());
    }
    try {
      boolean backedUp = addition.isShared() && Files.exists(file);
      if (backedUp) {
        before.backUp();
      }
      Optional<Path> backup = backedUp ? Optional.of(before.backupPath()) : Optional.empty();
      if (after.isEmpty() && !Files.isSymbolicLink(file)) {
        BusyFiles.delete(file);
        return new Outcome(file, Change.REMOVED, backup);
      }
      before.replace(after);
      return new Outcome(file, before.text().isEmpty() ? Change.CREATED : Change.UPDATED, backup);
    } catch (IOException e) {
      throw failure(addition, e);
    }
  }

  private Edit ifPossible() throws IOException {
    if (changesFile()) {
      before.requireWritable(addition.isShared());
    }
    return this;
  }

  /** The text from before the installation, if nothing else has changed since. */
  private static Optional<String> original(Addition addition, TextFile file) {
    try {
      // Without the entry, which another release or another Node may have written differently.
      String rest = addition.removeFrom(file.text());
      for (String candidate : List.of(TextFile.read(file.backupPath()).text(), "")) {
        if (!rest.equals(file.text())
            && addition.removeFrom(addition.addTo(candidate)).equals(rest)
            && addition.removeFrom(candidate).equals(candidate)) {
          return Optional.of(candidate);
        }
      }
      return Optional.empty();
    } catch (IOException uselessBackup) {
      return Optional.empty();
    }
  }

  private static IOException failure(Addition addition, IOException cause) {
    return new IOException(addition.file() + " was left alone: " + Text.of(cause), cause);
  }
}
