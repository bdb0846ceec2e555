package dev.pluginhost.runtime.binding;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Changes to a file, or to the entries of a directory. */
final class FileWatch implements Binding, AutoCloseable {
  record Change(String type, String name) {}

  private final Path root;
  private final @Nullable Path onlyFile;
  private final boolean recursive;
  private final Resources resources;
  private final Mailbox<List<Change>> changes = new Mailbox<>();
  private final Map<Path, DirectoryEvents.Subscription> directories = new HashMap<>();
  private boolean closed;

  FileWatch(Path path, boolean recursive, Resources resources) throws IOException {
    Path real = path.toRealPath();
    boolean directory = Files.isDirectory(real);
    this.root = directory ? real : requireNonNull(real.getParent());
    this.onlyFile = directory ? null : real;
    this.recursive = recursive && directory;
    this.resources = resources;
    try {
      register(root);
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  /** The next changes, or null once the watch is closed. */
  @Exposed
  CompletableFuture<@Nullable List<Change>> next() {
    return changes.take();
  }

  @Exposed
  @Override
  public synchronized void close() {
    closed = true;
    resources.forget(this);
    directories.values().forEach(DirectoryEvents.Subscription::cancel);
    changes.end(null);
  }

  private synchronized void onEvents(Path directory, List<WatchEvent<?>> events) {
    if (closed) {
      return;
    }
    List<Change> found = new ArrayList<>();
    try {
      for (WatchEvent<?> event : events) {
        if (event.context() instanceof Path name) {
          Path changed = directory.resolve(name);
          if (recursive && event.kind() == ENTRY_CREATE) {
            registerIfDirectory(changed);
          } else if (event.kind() == ENTRY_DELETE) {
            unregister(changed);
          }
          if (onlyFile == null || onlyFile.equals(changed)) {
            String type = event.kind() == ENTRY_MODIFY ? "change" : "rename";
            found.add(new Change(type, root.relativize(changed).toString()));
          }
          if (recursive && event.kind() == ENTRY_CREATE) {
            addContents(changed, found);
          }
        }
      }
      changes.put(found);
    } catch (IOException | DirectoryIteratorException e) {
      changes.end(e);
      close();
    }
  }

  /** What was put into a new folder before it was registered has caused no event. */
  private void addContents(Path folder, List<Change> found) {
    String[] names = directories.containsKey(folder) ? folder.toFile().list() : null;
    for (String name : names == null ? new String[0] : names) {
      found.add(new Change("rename", root.relativize(folder.resolve(name)).toString()));
      addContents(folder.resolve(name), found);
    }
  }

  private synchronized void register(Path directory) throws IOException {
    var replaced =
        directories.put(
            directory,
            DirectoryEvents.shared().subscribe(directory, events -> onEvents(directory, events)));
    if (replaced != null) {
      replaced.cancel();
    }
    if (recursive) {
      try (var entries = Files.newDirectoryStream(directory)) {
        for (Path entry : entries) {
          registerIfDirectory(entry);
        }
      }
    }
  }

  /** A folder that was moved would go on reporting under its old name. */
  private void unregister(Path gone) {
    if (directories.containsKey(gone)) {
      for (Path directory : List.copyOf(directories.keySet())) {
        if (directory.startsWith(gone)) {
          requireNonNull(directories.remove(directory)).cancel();
        }
      }
    }
  }

  private void registerIfDirectory(Path path) throws IOException {
    try {
      if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
        register(path);
      }
    } catch (NoSuchFileException | AccessDeniedException ignored) {
      // It has gone already, or is not ours to see. The rest is still watched.
    }
  }
}
