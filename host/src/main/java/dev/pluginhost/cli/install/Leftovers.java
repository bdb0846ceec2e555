package dev.pluginhost.cli.install;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.cli.edit.TextFile;
import dev.pluginhost.serve.http.HostRecord;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What is still on the machine when the entries have gone.
 *
 * @param files from which the host was taken out
 * @param others agents' files that still have it
 */
record Leftovers(Environment environment, List<Path> files, Set<Path> others, Report report) {
  private static final Duration HOST_ENDS_WITHIN = Duration.ofSeconds(30);
  private static final Duration POLL = Duration.ofMillis(50);

  void list() {
    Map<Path, String> left = new LinkedHashMap<>(backups());
    left.putAll(others.isEmpty() ? folders() : Map.of());
    left.forEach(report::left);
    noteOthers();
    if (!left.isEmpty()) {
      report.note(
          "The same command with --purge deletes "
              + (others.isEmpty() ? "what was left." : "the backups."));
    }
  }

  /** Waits for the {@code ending} hosts. Says whether all is gone that no other agent needs. */
  boolean purge(List<HostRecord> ending) {
    Map<Path, String> doomed = new LinkedHashMap<>(backups());
    boolean done = true;
    if (others.isEmpty()) {
      await(ending);
      List<HostRecord> running = HostRecord.running(environment);
      done = running.isEmpty();
      if (done) {
        doomed.putAll(folders());
      } else {
        folders().forEach(report::left);
        report.note(
            "The host at %s still runs. Run \"plugin-host stop\", and then this again."
                .formatted(running.get(0).url()));
      }
    }
    for (Map.Entry<Path, String> place : doomed.entrySet()) {
      if (Installation.delete(place.getKey())) {
        report.file(Edit.Outcome.removed(place.getKey()));
      } else {
        done = false;
        report.left(place.getKey(), place.getValue() + ". It is in use or read-only");
      }
    }
    noteOthers();
    return done;
  }

  private void noteOthers() {
    if (!others.isEmpty()) {
      report.left(
          environment.data(),
          "the program and its data, which these still use: "
              + others.stream().map(Path::toString).collect(joining(", ")));
    }
  }

  private Map<Path, String> backups() {
    Map<Path, String> backups = new LinkedHashMap<>();
    files.forEach(file -> backups.put(TextFile.backupOf(file), "a backup"));
    return Maps.filterKeys(backups, Files::exists);
  }

  private Map<Path, String> folders() {
    // The variables may all name one folder.
    return Maps.filterKeys(
        ImmutableMap.<Path, String>builder()
            .put(environment.cache(), "saved lists and packages")
            .put(environment.state(), "the token and logs")
            .put(environment.data(), "logins, trusted directories and plugins' storage")
            .buildKeepingLast(),
        Files::exists);
  }

  /** They are not this process's children, so there is nothing to wait on. */
  private static void await(List<HostRecord> ending) {
    long deadline = System.nanoTime() + HOST_ENDS_WITHIN.toNanos();
    while (ending.stream().anyMatch(host -> host.process().isAlive())
        && System.nanoTime() - deadline < 0) {
      Uninterruptibles.sleepUninterruptibly(POLL);
    }
  }
}
