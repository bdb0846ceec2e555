package dev.pluginhost.upstream.process;

import static java.util.Objects.requireNonNullElse;

import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.BusyFiles;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.base.platform.VersionedFile;
import dev.pluginhost.base.platform.WriteFailures;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;

/** One file per running child, so that the next host can end what a killed one left behind. */
final class ProcessLedger {
  private static final Logger log = MaskedLogger.of(ProcessLedger.class);
  private static final int VERSION = 1;

  private final Path state;
  private final Path folder;
  private final ProcessId host;

  ProcessLedger(Path state, ProcessId host) {
    this.state = state;
    this.folder = state.resolve("processes");
    this.host = host;
  }

  void record(String mark, Family family) {
    try {
      new VersionedFile(fileOf(mark), VERSION).write(family.toJson().set("host", host.toJson()));
    } catch (IOException e) {
      WriteFailures.report(state, e);
    }
  }

  void forget(String mark) {
    delete(fileOf(mark));
  }

  /** One task for each family whose host is dead. The families of running hosts are left alone. */
  List<Runnable> reapers(Duration killAfter) {
    List<Runnable> reapers = new ArrayList<>();
    for (File file :
        requireNonNullElse(
            folder.toFile().listFiles((parent, name) -> name.endsWith(".json")), new File[0])) {
      try {
        new VersionedFile(file.toPath(), VERSION)
            .read()
            .filter(entry -> !ProcessId.fromJson(entry.path("host")).isAlive())
            .ifPresent(
                entry -> reapers.add(() -> reap(file.toPath(), Family.fromJson(entry), killAfter)));
      } catch (IOException e) {
        log.debug("Passed over a process record: {}", Text.of(e));
      }
    }
    return reapers;
  }

  private static void reap(Path file, Family family, Duration killAfter) {
    List<Long> orphans =
        family.isGenuine() ? family.living().stream().map(ProcessId::pid).toList() : List.of();
    if (!orphans.isEmpty()) {
      log.info("Ending processes {}, which an earlier host left behind", orphans);
      family.end(killAfter);
    }
    delete(file);
  }

  private Path fileOf(String mark) {
    return folder.resolve(mark + ".json");
  }

  private static void delete(Path file) {
    try {
      BusyFiles.delete(file);
    } catch (IOException e) {
      log.debug("Cannot delete a process record: {}", Text.of(e));
    }
  }
}
