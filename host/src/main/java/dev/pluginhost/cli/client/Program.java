package dev.pluginhost.cli.client;

import com.google.common.collect.ImmutableList;
import dev.pluginhost.base.platform.ClassOrigin;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.PrivateFiles;
import dev.pluginhost.base.platform.RunningCopy;
import dev.pluginhost.upstream.process.Programs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** How to run plugin-host again in another process. */
public record Program(Path java, List<String> arguments) {
  /** The host waits far more than it computes, so these favour a quick start and a small heap. */
  public static final List<String> JVM_FLAGS =
      List.of(
          "-XX:TieredStopAtLevel=1",
          "-XX:+UseSerialGC",
          // A JVM refuses to start if JAVA_TOOL_OPTIONS has chosen a second collector.
          "-XX:-UseG1GC",
          "-XX:-UseParallelGC",
          "-XX:-UseZGC",
          "-XX:-UseShenandoahGC",
          "-XX:-UsePerfData",
          "-Xms24m",
          "-XX:NewSize=4m",
          // It grows when it must, and would start at half a megabyte.
          "-XX:StringTableSize=4096",
          // An agent makes a few hundred calls, most of which would otherwise be interpreted.
          "-XX:Tier3InvocationThreshold=8",
          "-XX:Tier0InvokeNotifyFreqLog=3",
          // Those calls share the cores with the compiler, whose work this halves.
          "-XX:C1MaxInlineSize=10",
          // Classes that the JDK generates for busy method handles repay only the other compiler.
          "-Djava.lang.invoke.MethodHandle.CUSTOMIZE_THRESHOLD=-1",
          "-Djava.lang.invoke.MethodHandle.DONT_INLINE_THRESHOLD=-1",
          // So that one collection gives back what a large message took.
          "-XX:-ShrinkHeapInSteps",
          // From JDK 18 on, Guice would have a class generated for each constructor that it calls.
          "-Djdk.reflect.useNativeAccessorOnly=true",
          // By default the JVM's warnings go to standard output, where they would break a protocol.
          "-Xlog:disable",
          "-Xlog:all=warning,cds*=off:stderr");

  /** The jar that is running, where it lies. */
  public static Program running(Environment environment) throws IOException {
    return new Program(java(environment), argumentsFor(ownJar()));
  }

  /** The installed copy, by a path that outlasts upgrades. */
  public static Program installed(Environment environment) {
    Path java =
        runsOnOwnRuntime(environment)
            ? launcherIn(installedRuntime(environment), environment)
            : java(environment);
    return new Program(java, List.of("@" + argumentFile(environment)));
  }

  /**
   * What a running command should start: an installed copy leaves that to the newest one. The host
   * outlives the command, and must not keep Windows from replacing the user's jar.
   */
  static Program current(Environment environment) throws IOException {
    Path folder = folder(environment);
    if (Files.isDirectory(folder) && ownJar().startsWith(folder.toRealPath())) {
      return installed(environment);
    }
    Path copies = environment.cache().resolve("running");
    return environment.os() == Environment.Os.WINDOWS && PrivateFiles.canWriteIn(copies)
        ? new Program(java(environment), argumentsFor(RunningCopy.of(ownJar(), copies)))
        : running(environment);
  }

  /** Where {@code install} keeps its copy. */
  public static Path folder(Environment environment) {
    return environment.data().resolve("program");
  }

  /** Where {@code install} keeps the Java runtimes that came with packages. */
  public static Path runtimes(Environment environment) {
    return folder(environment).resolve("runtime");
  }

  public static Path installedRuntime(Environment environment) {
    return runtimes(environment).resolve("current");
  }

  /** The package that this process runs from, unless it is a plain jar or the installed copy. */
  public static Optional<Image> ownImage() throws IOException {
    return Image.of(ownJar(), javaHome().toRealPath());
  }

  /** A file of arguments for the {@code java} launcher, which names the installed jar. */
  public static Path argumentFile(Environment environment) {
    return folder(environment).resolve("launch.args");
  }

  public static List<String> argumentsFor(Path jar) {
    return ImmutableList.<String>builder().addAll(JVM_FLAGS).add("-jar", jar.toString()).build();
  }

  public static Path ownJar() throws IOException {
    return ClassOrigin.of(Program.class)
        .filter(File::isFile)
        .orElseThrow(() -> new IOException("This needs plugin-host.jar, and does not run from it"))
        .toPath()
        .toRealPath();
  }

  /** The arguments for {@link #java} that run one command. */
  public List<String> argumentsTo(String... command) {
    return ImmutableList.<String>builder().addAll(arguments).add(command).build();
  }

  public List<String> commandLine(String... command) {
    return ImmutableList.<String>builder()
        .add(java.toString())
        .addAll(argumentsTo(command))
        .build();
  }

  /**
   * This JVM's launcher; by its link on the {@code PATH} if it has one, which outlasts an update.
   */
  private static Path java(Environment environment) {
    Path own = launcherIn(javaHome(), environment);
    try {
      Path onPath = Programs.find("java", environment).orElse(own);
      return Files.isSameFile(onPath, own) ? onPath : own;
    } catch (IOException e) {
      return own;
    }
  }

  private static boolean runsOnOwnRuntime(Environment environment) {
    try {
      return ownImage().isPresent()
          || javaHome().toRealPath().startsWith(runtimes(environment).toRealPath());
    } catch (IOException noJarOrNoRuntimes) {
      return false;
    }
  }

  private static Path launcherIn(Path runtime, Environment environment) {
    return runtime.resolve(
        environment.os() == Environment.Os.WINDOWS ? "bin/java.exe" : "bin/java");
  }

  private static Path javaHome() {
    return Path.of(System.getProperty("java.home"));
  }
}
