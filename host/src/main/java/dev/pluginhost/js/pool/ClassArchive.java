package dev.pluginhost.js.pool;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.common.io.MoreFiles;
import dev.pluginhost.concurrent.Scheduler;
import dev.pluginhost.json.Json;
import dev.pluginhost.platform.BusyFiles;
import dev.pluginhost.platform.Environment;
import dev.pluginhost.platform.PrivateFiles;
import dev.pluginhost.process.ChildProcess;
import jakarta.inject.Inject;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The JVM's class data archive for workers, which takes about a third off their start. Making it
 * costs seconds, so that is done once, by a rehearsal, after the host has settled.
 */
final class ClassArchive {
  private static final Logger log = LoggerFactory.getLogger(ClassArchive.class);
  private static final Duration SETTLING_TIME = Duration.ofSeconds(30);
  private static final Duration REHEARSAL_LIMIT = Duration.ofMinutes(3);
  private static final Duration KEEP_OTHERS = Duration.ofDays(1);
  private static final int HEAP_MEGABYTES = 512;

  private final WorkerCommand command;
  private final Environment environment;
  private final Scheduler scheduler;
  private final Executor executor;
  private final AtomicBoolean planned = new AtomicBoolean();

  @Inject
  ClassArchive(
      WorkerCommand command, Environment environment, Scheduler scheduler, Executor executor) {
    this.environment = environment;
    this.command = command;
    this.scheduler = scheduler;
    this.executor = executor;
  }

  /** The JVM options that use the archive. If there is none yet, one will be made. */
  List<String> options() {
    Path file = file().orElse(null);
    if (file != null && Files.isRegularFile(file)) {
      return List.of("-XX:SharedArchiveFile=" + file);
    }
    if (file != null && planned.compareAndSet(false, true)) {
      scheduler.schedule(SETTLING_TIME, () -> executor.execute(() -> make(file)));
    }
    return List.of();
  }

  /** An archive fits one JVM and one set of jars, and cannot be made of folders of classes. */
  private Optional<Path> file() {
    ArrayNode key =
        Json.array().add(System.getProperty("java.home")).add(Runtime.version().toString());
    for (File entry : command.classPath()) {
      if (!entry.isFile()) {
        return Optional.empty();
      }
      key.add(entry.getPath()).add(entry.length()).add(entry.lastModified());
    }
    String name = Json.digest(key).substring(0, 16) + ".jsa";
    return Optional.of(environment.cache().resolve("worker-classes").resolve(name));
  }

  private void make(Path file) {
    Path draft = file.resolveSibling(ProcessHandle.current().pid() + ".tmp");
    try {
      removeOld(PrivateFiles.createDirectories(requireNonNull(file.getParent())));
      if (rehearse(draft)) {
        BusyFiles.replace(draft, file);
      }
    } catch (IOException | InterruptedException e) {
      log.debug("Workers go without a class archive", e);
    } finally {
      delete(draft);
    }
  }

  private boolean rehearse(Path draft) throws IOException, InterruptedException {
    // With no logging, it writes too little to fill the pipes that nobody reads.
    List<String> options = List.of("-XX:ArchiveClassesAtExit=" + draft, "-Xlog:disable");
    ChildProcess child = command.start(WorkerCommand.REHEARSAL, HEAP_MEGABYTES, options);
    try {
      Process process = child.process();
      return process.waitFor(REHEARSAL_LIMIT.toSeconds(), SECONDS) && process.exitValue() == 0;
    } finally {
      child.end();
    }
  }

  private void removeOld(Path folder) throws IOException {
    Instant limit = scheduler.now().minus(KEEP_OTHERS);
    for (Path other : MoreFiles.listFiles(folder)) {
      if (Files.getLastModifiedTime(other).toInstant().isBefore(limit)) {
        delete(other);
      }
    }
  }

  /** The JVM writes archives read-only, which keeps Windows from deleting them. */
  private static void delete(Path file) {
    if (file.toFile().setWritable(true) && !file.toFile().delete()) {
      log.debug("Cannot delete {}", file);
    }
  }
}
