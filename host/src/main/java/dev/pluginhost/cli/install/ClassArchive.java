package dev.pluginhost.cli.install;

import com.google.common.collect.Lists;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.PrivateFiles;
import dev.pluginhost.cli.client.Program;
import dev.pluginhost.upstream.process.ChildProcess;
import dev.pluginhost.upstream.process.ChildProcesses;
import dev.pluginhost.upstream.process.ClassArchives;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;

/** The class archive of the installed build, for the host, {@code attach} and hooks alike. */
public record ClassArchive(Environment environment, ChildProcesses children) {
  /** Beside the jar, and read by the JVM at each start. It is empty until there is an archive. */
  static final String OPTIONS = "jvm.options";

  /** Does nothing unless {@code jar} is an installed one that has no archive yet. */
  public void makeLater(Path jar, Scheduler scheduler, Executor executor) {
    File options = jar.resolveSibling(OPTIONS).toFile();
    if (options.isFile() && options.length() == 0) {
      ClassArchives.whenSettled(scheduler, executor, () -> make(jar));
    }
  }

  void make(Path jar) throws IOException, InterruptedException {
    Path archive = jar.resolveSibling("classes.jsa");
    ClassArchives.make(archive, option -> rehearse(jar, option));
    String quoted = '"' + ClassArchives.option(archive).replace("\"", "\"'\"'\"") + '"';
    PrivateFiles.write(jar.resolveSibling(OPTIONS), Installation.forLauncher(quoted + "\n"));
  }

  private ChildProcess rehearse(Path jar, String option) throws IOException {
    List<String> command =
        Lists.newArrayList(Program.installed(environment).java().toString(), option);
    command.addAll(Program.argumentsFor(jar));
    command.add("rehearse");
    // In the C locale a second JVM would do the work, and the first overwrite its archive.
    return children.start(
        command,
        environment.directory(),
        environment.with(Map.of("LC_ALL", "C.UTF-8")).variables());
  }
}
