package dev.pluginhost.cli.install;

import com.google.common.collect.Lists;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.PrivateFiles;
import dev.pluginhost.cli.client.Image;
import dev.pluginhost.cli.client.Program;
import dev.pluginhost.upstream.process.ChildProcess;
import dev.pluginhost.upstream.process.ChildProcesses;
import dev.pluginhost.upstream.process.ClassArchives;
import dev.pluginhost.upstream.process.ClassArchives.Format;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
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
    if (lacksArchive(jar)) {
      ClassArchives.whenSettled(scheduler, executor, () -> make(jar));
    }
  }

  /** Gives the installed {@code jar} the archive of the package that it came from. */
  static void copy(Image image, Path jar) throws IOException {
    if (lacksArchive(jar) && Files.exists(image.classArchive())) {
      PrivateFiles.copy(image.classArchive(), jar.resolveSibling(Image.CLASS_ARCHIVE));
      Files.setLastModifiedTime(jar, Image.JAR_TIME);
      useArchive(jar);
    }
  }

  void make(Path jar) throws IOException, InterruptedException {
    ClassArchives.make(
        jar.resolveSibling(Image.CLASS_ARCHIVE), Format.DYNAMIC, options -> rehearse(jar, options));
    useArchive(jar);
  }

  private static boolean lacksArchive(Path jar) {
    File options = jar.resolveSibling(OPTIONS).toFile();
    return options.isFile() && options.length() == 0;
  }

  private static void useArchive(Path jar) throws IOException {
    Path archive = jar.resolveSibling(Image.CLASS_ARCHIVE);
    String quoted = '"' + Format.DYNAMIC.toRead(archive).replace("\"", "\"'\"'\"") + '"';
    PrivateFiles.write(jar.resolveSibling(OPTIONS), Installation.forLauncher(quoted + "\n"));
  }

  private ChildProcess rehearse(Path jar, List<String> options) throws IOException {
    List<String> command = Lists.newArrayList(Program.installed(environment).java().toString());
    command.addAll(options);
    command.addAll(Program.argumentsFor(jar));
    command.add("rehearse");
    // In the C locale a second JVM would do the work, and the first overwrite its archive.
    return children.start(
        command,
        environment.directory(),
        environment.with(Map.of("LC_ALL", "C.UTF-8")).variables());
  }
}
