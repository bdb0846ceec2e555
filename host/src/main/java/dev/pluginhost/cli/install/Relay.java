package dev.pluginhost.cli.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.PrivateFiles;
import dev.pluginhost.cli.client.Program;
import dev.pluginhost.upstream.process.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** How an installed agent runs {@code attach} on Node, where the machine has one. */
record Relay(Environment environment, Optional<Path> node) {
  private static final String MODULE = "attach.mjs";
  private static final String SCRIPT = "attach.sh";

  /** The name on the PATH may be a version manager's shim, which chooses by the folder. */
  private static final String PRINT_PATH_IF_NEW_ENOUGH =
      "if(parseInt(process.versions.node)>=20)process.stdout.write(process.execPath)";

  static Relay find(Environment environment) {
    return new Relay(
        environment, Programs.find("node", environment).flatMap(node -> ask(node, environment)));
  }

  /** What an agent's entry names. It takes the same words as the jar. */
  Program program() {
    Path folder = Program.folder(environment);
    if (node.isEmpty()) {
      return Program.installed(environment);
    }
    return environment.os() == Environment.Os.WINDOWS
        ? new Program(node.get(), List.of(folder.resolve(MODULE).toString()))
        : new Program(Path.of("/bin/sh"), List.of(folder.resolve(SCRIPT).toString()));
  }

  /** Points the entries of all agents at {@code build}, also those made when there was a Node. */
  void write(String build) throws IOException {
    Path folder = Program.folder(environment);
    String module = "import " + TextNode.valueOf("./" + build + "/" + MODULE) + ";\n";
    PrivateFiles.write(folder.resolve(MODULE), module.getBytes(UTF_8));
    if (environment.os() != Environment.Os.WINDOWS) {
      String script =
          """
          # An upgrade of Node may take this one away, and Java then does the same work.
          node=%s
          [ ! -x "$node" ] || exec "$node" %s "$@"
          exec %s %s "$@"
          """
              .formatted(
                  quoted(node.map(Path::toString).orElse("")),
                  quoted(folder.resolve(build).resolve(MODULE).toString()),
                  quoted(Program.installed(environment).java().toString()),
                  quoted("@" + Program.argumentFile(environment)));
      PrivateFiles.write(folder.resolve(SCRIPT), script.getBytes(UTF_8));
    }
  }

  private static String quoted(String word) {
    return "'" + word.replace("'", "'\\''") + "'";
  }

  private static Optional<Path> ask(Path node, Environment environment) {
    try {
      ProcessBuilder builder = new ProcessBuilder(node.toString(), "-");
      builder.environment().putAll(environment.variables());
      Process process = builder.redirectError(ProcessBuilder.Redirect.DISCARD).start();
      try (var input = process.getOutputStream()) {
        input.write(PRINT_PATH_IF_NEW_ENOUGH.getBytes(UTF_8));
      }
      if (!process.waitFor(10, SECONDS)) {
        process.destroyForcibly();
        return Optional.empty();
      }
      String path = new String(process.getInputStream().readAllBytes(), UTF_8);
      return Optional.of(Path.of(path)).filter(Files::isRegularFile);
    } catch (IOException | InterruptedException | InvalidPathException unusable) {
      return Optional.empty();
    }
  }
}
