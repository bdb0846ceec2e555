package dev.pluginhost.plugin.js.pool;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.common.collect.ImmutableList;
import com.google.common.io.MoreFiles;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.PrivateFiles;
import dev.pluginhost.upstream.process.ClassArchives;
import dev.pluginhost.upstream.process.ClassArchives.Format;
import jakarta.inject.Inject;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;

/** The class archive of workers, which takes about a third off their start. */
final class ClassArchive {
  private static final Duration KEEP_OTHERS = Duration.ofDays(1);
  private static final int HEAP_MEGABYTES = 512;
  private static final Pattern CHOOSES_SHARING =
      Pattern.compile("-Xshare|-XX:(Shared|DumpLoadedClassList|AOT|ArchiveClasses)");

  private final WorkerCommand command;
  private final Environment environment;
  private final Scheduler scheduler;
  private final Executor executor;
  private final Format format;
  private final AtomicBoolean planned = new AtomicBoolean();

  @Inject
  ClassArchive(
      WorkerCommand command, Environment environment, Scheduler scheduler, Executor executor) {
    this.environment = environment;
    this.command = command;
    this.scheduler = scheduler;
    this.executor = executor;
    // With one of those options, a JVM refuses to start on an ahead-of-time cache.
    format =
        command.userOptionsHave(CHOOSES_SHARING)
            ? Format.DYNAMIC
            : Format.of(Runtime.version().feature());
  }

  /** The JVM options that use the archive. If there is none yet, one will be made. */
  List<String> options() {
    Path file = file().orElse(null);
    if (file != null && Files.isRegularFile(file)) {
      return List.of(format.toRead(file));
    }
    if (file != null && planned.compareAndSet(false, true)) {
      ClassArchives.whenSettled(scheduler, executor, () -> make(file));
    }
    return List.of();
  }

  /** An archive fits one JVM and one set of jars, and cannot be made of folders of classes. */
  private Optional<Path> file() {
    ArrayNode key =
        Json.array()
            .add(System.getProperty("java.home"))
            .add(Runtime.version().toString())
            .add(format.name());
    for (File entry : command.classPath()) {
      if (!entry.isFile()) {
        return Optional.empty();
      }
      key.add(entry.getPath()).add(entry.length()).add(entry.lastModified());
    }
    String name = Json.digest(key).substring(0, 16) + ".jsa";
    return Optional.of(environment.cache().resolve("worker-classes").resolve(name));
  }

  private void make(Path file) throws IOException, InterruptedException {
    removeOld(PrivateFiles.createDirectories(requireNonNull(file.getParent())));
    // With no logging, it writes too little to fill the pipes that nobody reads. A JVM notes its
    // busy methods only from the third tier on.
    ClassArchives.make(
        file,
        format,
        options ->
            command.start(
                WorkerCommand.REHEARSAL,
                HEAP_MEGABYTES,
                ImmutableList.<String>builder()
                    .addAll(options)
                    .add("-Xlog:disable", "-XX:TieredStopAtLevel=3")
                    .build()));
  }

  /** On Windows one that is in use stays. */
  private void removeOld(Path folder) throws IOException {
    long limit = scheduler.now().minus(KEEP_OTHERS).toEpochMilli();
    for (Path other : MoreFiles.listFiles(folder)) {
      boolean unused = other.toFile().lastModified() < limit && other.toFile().delete();
    }
  }
}
