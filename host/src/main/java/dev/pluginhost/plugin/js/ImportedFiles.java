package dev.pluginhost.plugin.js;

import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/** The files that a script has imported or looked for, each with its stamp from before it did. */
final class ImportedFiles {
  /** Each is polled for edits. */
  private static final int MAX_WATCHED = 10_000;

  private final Map<Path, String> stamps = new ConcurrentHashMap<>();
  private final AtomicBoolean overflowed = new AtomicBoolean();
  private final System.Logger log;

  ImportedFiles(System.Logger log) {
    this.log = log;
  }

  /** Returns whether the file is new. */
  boolean add(Path file, String stamp) {
    if (stamps.size() < MAX_WATCHED) {
      return stamps.putIfAbsent(file, stamp) == null;
    }
    if (!stamps.containsKey(file) && !overflowed.getAndSet(true)) {
      log.log(
          System.Logger.Level.WARNING,
          "It has imported over " + MAX_WATCHED + " files; edits of later ones go unseen");
    }
    return false;
  }

  Map<Path, String> stamps() {
    return Map.copyOf(stamps);
  }
}
