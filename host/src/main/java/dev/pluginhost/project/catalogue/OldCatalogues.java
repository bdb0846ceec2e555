package dev.pluginhost.project.catalogue;

import com.google.common.io.MoreFiles;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.Text;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.slf4j.Logger;

/**
 * Removes the catalogue files that no host has used for long. Each edit of an entry leaves one
 * behind. A file's time of change says when it was last in use.
 */
final class OldCatalogues {
  private static final Logger log = MaskedLogger.of(OldCatalogues.class);

  static final Duration MAX_AGE = Duration.ofDays(60);
  static final int MAX_FILES = 1000;
  static final long MAX_BYTES = 256 << 20;

  /** By then the host has started, and has claimed what it needs. */
  private static final Duration FIRST_SWEEP = Duration.ofSeconds(10);

  private static final Duration BETWEEN_SWEEPS = Duration.ofHours(1);

  private record Unclaimed(Path file, Instant used, long bytes) {}

  private final CatalogueStore store;
  private final Scheduler scheduler;

  @Inject
  OldCatalogues(CatalogueStore store, Scheduler scheduler) {
    this.store = store;
    this.scheduler = scheduler;
    scheduler.schedule(FIRST_SWEEP, this::sweep);
  }

  private void sweep() {
    store.sweep();
    scheduler.schedule(BETWEEN_SWEEPS, this::sweep);
  }

  /** Blocks. A file whose key is claimed stays, and counts towards no limit. */
  static void remove(Path folder, Predicate<String> isClaimed) {
    Instant oldest = Instant.now().minus(MAX_AGE);
    int files = 0;
    long bytes = 0;
    for (Unclaimed saved : newestFirst(folder, isClaimed)) {
      files++;
      bytes += saved.bytes();
      if (files > MAX_FILES || bytes > MAX_BYTES || saved.used().isBefore(oldest)) {
        try {
          Files.deleteIfExists(saved.file());
        } catch (IOException e) {
          log.debug("An old catalogue stays: {}", Text.of(e));
        }
      }
    }
  }

  private static List<Unclaimed> newestFirst(Path folder, Predicate<String> isClaimed) {
    List<Unclaimed> found = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.json")) {
      for (Path file : files) {
        if (!isClaimed.test(MoreFiles.getNameWithoutExtension(file))) {
          BasicFileAttributes facts = Files.readAttributes(file, BasicFileAttributes.class);
          found.add(new Unclaimed(file, facts.lastModifiedTime().toInstant(), facts.size()));
        }
      }
    } catch (IOException e) {
      log.debug("Not every catalogue was looked at: {}", Text.of(e));
    }
    found.sort(Comparator.comparing(Unclaimed::used).reversed());
    return found;
  }
}
