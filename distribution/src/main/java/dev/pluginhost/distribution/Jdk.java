package dev.pluginhost.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.pluginhost.base.platform.Environment;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** A JDK that a runtime is cut from. One for Windows is run under Wine on other systems. */
record Jdk(Path home, Platform platform, int feature, List<String> modules) {
  static Jdk at(Path home) throws IOException {
    Properties release = new Properties();
    try (Reader file = Files.newBufferedReader(home.resolve("release"))) {
      release.load(file);
    } catch (IOException e) {
      throw new IOException(home + " is not a JDK: it has no readable file named release", e);
    }
    if (value(release, "LIBC").equals("musl")) {
      throw new IOException(home + " is for musl, and the Linux packages are for glibc");
    }
    return new Jdk(
        home.toAbsolutePath(),
        Platform.of(value(release, "OS_NAME"), value(release, "OS_ARCH")),
        Integer.parseInt(value(release, "JAVA_VERSION").replaceFirst("\\D.*", "")),
        Splitter.on(' ').splitToList(value(release, "MODULES")));
  }

  /** Runs {@code bin/tool} of this JDK, or of a runtime that was cut from it. */
  void run(Path runtime, String tool, List<String> arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    if (platform.isWindows() && Environment.Os.current() != Environment.Os.WINDOWS) {
      command.add("wine");
    }
    command.add(runtime.resolve("bin/" + tool + (platform.isWindows() ? ".exe" : "")).toString());
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    // In the C locale a second JVM would do a rehearsal's work.
    builder.environment().put("LC_ALL", "C.UTF-8");
    Process process = builder.start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(String.join(" ", command) + " failed:\n" + output);
    }
  }

  private static String value(Properties release, String key) {
    return CharMatcher.is('"').trimFrom(release.getProperty(key, ""));
  }
}
