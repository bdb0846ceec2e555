package dev.pluginhost.runtime.suites;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** The Node on the PATH, which decides what counts: a test that it fails is not applicable. */
final class NodeLauncher implements Launcher {
  private static final int LIMIT_SECONDS = 60;

  @Override
  public Ending run(Path script, Path directory, Map<String, String> environment) throws Exception {
    Path output = Files.createTempFile("suite", ".txt");
    ProcessBuilder builder =
        new ProcessBuilder("node", script.toString())
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    builder.environment().putAll(environment);
    Process node = builder.start();
    try {
      node.getOutputStream().close();
      boolean passed = node.waitFor(LIMIT_SECONDS, SECONDS) && node.exitValue() == 0;
      return new Ending(new String(Files.readAllBytes(output), UTF_8), passed ? "" : "Failed");
    } finally {
      node.descendants().forEach(ProcessHandle::destroyForcibly);
      node.destroyForcibly();
      Files.delete(output);
    }
  }
}
