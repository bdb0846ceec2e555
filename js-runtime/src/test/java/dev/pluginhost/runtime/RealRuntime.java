package dev.pluginhost.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.condition.OS;

/** The Node or Bun on this machine's PATH. */
final class RealRuntime {
  private RealRuntime() {}

  static boolean isInstalled(String program) {
    String file = OS.WINDOWS.isCurrentOs() ? program + ".exe" : program;
    return Splitter.on(File.pathSeparator)
        .splitToStream(System.getenv("PATH"))
        .anyMatch(directory -> new File(directory, file).canExecute());
  }

  /** Runs the body of an async function in an empty directory, and returns what it printed. */
  static String run(String program, String body, Path scratch) throws Exception {
    Path script =
        Files.writeString(scratch.resolve("script.cjs"), "(async () => {" + body + "\n})()");
    Path output = scratch.resolve("output");
    ProcessBuilder builder =
        new ProcessBuilder(program, script.toString())
            .directory(Files.createDirectory(scratch.resolve("work")).toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    builder.environment().put("NODE_NO_WARNINGS", "1");
    Process process = builder.start();
    try {
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).as("%s ended", program).isTrue();
      return Files.readString(output);
    } finally {
      process.destroyForcibly();
    }
  }
}
