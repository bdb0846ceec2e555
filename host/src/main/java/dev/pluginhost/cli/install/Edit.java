package dev.pluginhost.cli.install;

import dev.pluginhost.base.platform.BusyFiles;
import dev.pluginhost.base.platform.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A change to one file that has been worked out, and not yet made. Failures name the file. */
record Edit(Addition addition, TextFile before, String after) {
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

  /** Makes the change, and says what it did. */
  String apply() throws IOException {
    Path file = before.path();
    if (!changesFile()) {
      return "Unchanged: " + file;
    }
    try {
      boolean backedUp = addition.isShared() && Files.exists(file);
      if (backedUp) {
        before.backUp();
      }
      String backup = backedUp ? " (backup: " + before.backupPath() + ")" : "";
      if (after.isEmpty() && !Files.isSymbolicLink(file)) {
        BusyFiles.delete(file);
        return "Removed " + file + backup;
      }
      before.replace(after);
      return (before.text().isEmpty() ? "Wrote " : "Updated ") + file + backup;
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
