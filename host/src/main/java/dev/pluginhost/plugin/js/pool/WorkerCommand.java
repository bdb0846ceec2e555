package dev.pluginhost.plugin.js.pool;

import static java.util.stream.Collectors.joining;

import dev.pluginhost.base.platform.EngineJar;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.plugin.js.protocol.RealmSpec;
import dev.pluginhost.upstream.process.ChildProcess;
import dev.pluginhost.upstream.process.ChildProcesses;
import jakarta.inject.Inject;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Starts JVMs like this one, to run scripts in. */
final class WorkerCommand {
  // By name, so that the host never loads a class that refers to GraalJS.
  static final String WORKER = "dev.pluginhost.plugin.js.worker.WorkerMain";
  static final String REHEARSAL = "dev.pluginhost.plugin.js.worker.Rehearsal";

  private static final Pattern CHOOSES_COLLECTOR = Pattern.compile("-XX:\\+Use\\w+GC");

  /** The watchdog measures what a plugin holds, some of which is inside objects of the JDK. */
  private static final List<String> MEASURED_PACKAGES =
      List.of("io", "lang", "math", "nio", "util", "util.concurrent", "util.concurrent.atomic");

  private final Environment environment;
  private final ChildProcesses children;
  private final List<File> classPath;

  @Inject
  WorkerCommand(Environment environment, ChildProcesses children) {
    this(environment, children, HostClassPath.of(WorkerCommand.class));
  }

  WorkerCommand(Environment environment, ChildProcesses children, List<File> classPath) {
    this.environment = environment;
    this.children = children;
    this.classPath = classPath;
  }

  List<File> classPath() {
    return classPath;
  }

  ChildProcess start(String mainClass, int heapMegabytes, List<String> options) throws IOException {
    if (classPath.isEmpty()) {
      throw new IOException(
          "a host that is loaded from a jar inside another cannot run JavaScript plugins");
    }
    File last = classPath.get(classPath.size() - 1);
    if (EngineJar.isOne(last.toPath()) && !last.exists()) {
      throw new IOException("GraalJS is not on the class path, and " + last + " is missing");
    }
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-Xmx" + heapMegabytes + "m");
    // A small young generation keeps the process small, and lets the watchdog see a heap fill up.
    command.add("-Xmn" + Math.max(8, Math.min(64, heapMegabytes / 16)) + "m");
    command.add("-XX:TieredStopAtLevel=1");
    // A JVM refuses to start when it is given two collectors.
    if (!userOptionsHave(CHOOSES_COLLECTOR)) {
      command.add("-XX:+UseSerialGC");
    }
    command.add("-XX:+DisplayVMOutputToStderr");
    command.add("-XX:ErrorFile=" + environment.state().resolve("worker-crash-%p.log"));
    command.add("-Dfile.encoding=UTF-8");
    command.add("-Dsun.misc.unsafe.memory.access=allow");
    command.add("--enable-native-access=ALL-UNNAMED");
    MEASURED_PACKAGES.forEach(
        name -> command.add("--add-opens=java.base/java." + name + "=ALL-UNNAMED"));
    command.addAll(options);
    command.add(mainClass);
    // The folder where the host was started may be gone by now.
    return children.start(command, Path.of(System.getProperty("java.home")), variables());
  }

  private Map<String, String> variables() {
    Map<String, String> variables = new HashMap<>(environment.variables());
    // Not an argument, since an embedding program's class path may exceed what Windows allows.
    variables.put(
        "CLASSPATH", classPath.stream().map(File::getPath).collect(joining(File.pathSeparator)));
    variables.put(
        RealmSpec.TRANSPILED_VARIABLE, environment.cache().resolve("transpiled").toString());
    if (environment.os() == Environment.Os.LINUX) {
      // The locale decides which file names a JVM can spell. Plugins still see the user's.
      variables.put("LC_ALL", "C.UTF-8");
    }
    return variables;
  }

  /** Whether the variables that add options to every JVM add such a one. */
  boolean userOptionsHave(Pattern option) {
    return Stream.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")
        .flatMap(name -> environment.get(name).stream())
        .anyMatch(options -> option.matcher(options).find());
  }
}
