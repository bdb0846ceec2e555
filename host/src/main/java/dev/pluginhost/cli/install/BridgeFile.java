package dev.pluginhost.cli.install;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.io.Resources;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.cli.client.Program;
import java.io.IOException;
import java.nio.file.Path;

/** The drop-in plugin that makes OpenCode load the bridge. */
record BridgeFile(Environment environment) implements Addition {
  /** How the file begins. The host's own plugin loader skips such a file. */
  private static final String MARK = "// plugin-host bridge";

  @Override
  public Path file() {
    return environment.openCodeConfig().resolve("plugins/plugin-host.js");
  }

  @Override
  public String addTo(String text) throws IOException {
    requireOurs(text);
    String folder = TextNode.valueOf(Program.folder(environment).toString()).toString();
    return Resources.toString(
            Resources.getResource(BridgeFile.class, "/dev/pluginhost/bridge/loader.js"), UTF_8)
        .replace("'@PROGRAM@'", folder);
  }

  @Override
  public String removeFrom(String text) throws IOException {
    requireOurs(text);
    return "";
  }

  @Override
  public boolean isShared() {
    return false;
  }

  static boolean isBridge(String text) {
    return text.startsWith(MARK);
  }

  private static void requireOurs(String text) throws IOException {
    if (!text.isEmpty() && !isBridge(text)) {
      throw new IOException("it is not the bridge, but a plugin of the same name; rename it");
    }
  }
}
