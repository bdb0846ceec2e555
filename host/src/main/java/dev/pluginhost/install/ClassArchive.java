package dev.pluginhost.install;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.collect.Lists;
import dev.pluginhost.client.Program;
import dev.pluginhost.concurrent.Scheduler;
import dev.pluginhost.platform.BusyFiles;
import dev.pluginhost.platform.Environment;
import dev.pluginhost.platform.PrivateFiles;
import dev.pluginhost.process.ChildProcess;
import dev.pluginhost.process.ChildProcesses;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The JVM's archive of the installed build's classes, which shortens each start of the host, of
 * {@code attach} and of a hook. Making it costs seconds, so the first host does that once it has
 * settled.
 */
public record ClassArchive(Environment environment, ChildProcesses children) {
  private static final Logger log = LoggerFactory.getLogger(ClassArchive.class);

  /** Beside the jar, and read by the JVM at each start. It is empty until there is an archive. */
  static final String OPTIONS = "jvm.options";

  private static final Duration SETTLING_TIME = Duration.ofSeconds(30);
  private static final Duration REHEARSAL_LIMIT = Duration.ofMinutes(3);

  /** Does nothing unless {@code jar} is an installed one that has no archive yet. */
  public void makeLater(Path jar, Scheduler scheduler, Executor executor) {
    File options = jar.resolveSibling(OPTIONS).toFile();
    if (options.isFile() && options.length() == 0) {
      scheduler.schedule(SETTLING_TIME, () -> executor.execute(() -> make(jar)));
    }
  }

  void make(Path jar) {
    Path stage = jar.resolveSibling("rehearsal-" + ProcessHandle.current().pid());
    Path archive = jar.resolveSibling("classes.jsa");
    try {
      BusyFiles.replace(rehearse(jar, Files.createDirectory(stage)), archive);
      // Windows cannot delete it while it is read-only, as the JVM leaves it.
      archive.toFile().setWritable(true);
      String option = "-XX:SharedArchiveFile=" + archive;
      PrivateFiles.write(
          jar.resolveSibling(OPTIONS),
          Installation.forLauncher('"' + option.replace("\"", "\"'\"'\"") + "\"\n"));
    } catch (IOException | InterruptedException e) {
      log.debug("The program goes without a class archive", e);
    } finally {
      Installation.delete(stage);
    }
  }

  private Path rehearse(Path jar, Path stage) throws IOException, InterruptedException {
    Path draft = stage.resolve("classes.jsa");
    List<String> command = Lists.newArrayList(Program.installed(environment).java().toString());
    command.add("-XX:ArchiveClassesAtExit=" + draft);
    command.addAll(Program.argumentsFor(jar));
    command.add("rehearse");
    // In the C locale a second JVM would do the work, and the first overwrite its archive.
    ChildProcess child =
        children.start(command, stage, environment.with(Map.of("LC_ALL", "C.UTF-8")).variables());
    try {
      Process process = child.process();
      if (!process.waitFor(REHEARSAL_LIMIT.toSeconds(), SECONDS) || process.exitValue() != 0) {
        throw new IOException("the rehearsal did not end well");
      }
      return draft;
    } finally {
      child.end();
    }
  }
}
