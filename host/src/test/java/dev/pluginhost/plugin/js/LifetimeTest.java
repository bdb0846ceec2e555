package dev.pluginhost.plugin.js;

import static dev.pluginhost.plugin.js.JsProject.LIMIT;
import static dev.pluginhost.plugin.js.JsProject.toolPlugin;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pluginhost.plugin.PluginStatus.State;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** What a plugin holds ends with it, and passes to its next version. */
@OnEachEngine
class LifetimeTest {
  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  /** It neither waits for its port, nor closes it. */
  private static String server(int port, String word) {
    return """
        import http from 'node:http'
        http.createServer((_, response) => response.setHeader('connection', 'close').end('%s')).listen(%d, '127.0.0.1');
        """
            .formatted(word, port)
        + toolPlugin("word", "return '" + word + "'");
  }

  private static String get(int port) throws IOException {
    try (InputStream body = URI.create("http://127.0.0.1:" + port).toURL().openStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }

  @Test
  void aFixedPortPassesToTheNextVersion(JsProject project) throws Exception {
    int port = freePort();
    project.load("plugins/web.js", server(port, "one"));

    project.write("plugins/web.js", server(port, "second"));
    await().atMost(LIMIT).until(() -> project.text("word").equals("second"));
    assertThat(get(port)).isEqualTo("second");

    project.write("plugins/web.js", "throw new Error('early');" + server(port, "third"));
    await().atMost(LIMIT).until(() -> project.status("web").isOutdated());
    assertThat(get(port)).isEqualTo("second");

    project.write("plugins/web.js", server(port, "fourth") + ";throw new Error('late')");
    project.awaitState("web", State.DEGRADED);
    assertThat(project.status("web").error().orElseThrow()).contains("gave its port");

    project.write("plugins/web.js", server(port, "fifth"));
    project.awaitState("web", State.ACTIVE);
    assertThat(get(port)).isEqualTo("fifth");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void backgroundChildrenEndWithThePluginUnlessTheyAreDetached(JsProject project) throws Exception {
    project.load(
        "plugins/parent.js",
        "import { execSync, spawn } from 'node:child_process';"
            + toolPlugin(
                "orphan",
                    "return execSync('sleep 600 >/dev/null 2>&1 & printf $!', {env: {PATH: process.env.PATH}}).toString()",
                "daemon",
                    "return String(spawn('sleep', ['600'], {detached: true, stdio: 'ignore'}).pid)"));
    ProcessHandle orphan = ProcessHandle.of(Long.parseLong(project.text("orphan"))).orElseThrow();
    ProcessHandle daemon = ProcessHandle.of(Long.parseLong(project.text("daemon"))).orElseThrow();

    try {
      project.close();

      // One that has ended has no command, even if nobody collects its status.
      await().atMost(LIMIT).until(() -> orphan.info().command().isEmpty());
      assertThat(daemon.info().command()).isPresent();
    } finally {
      daemon.destroy();
      orphan.destroy();
    }
  }

  @Test
  void printingDoesNotReachTheHostsMessages(JsProject project) throws Exception {
    project.load(
        "plugins/noisy.js",
        toolPlugin("echo", "process.stdout.write( 'ENDED 1 {}\\n'); return args.text"));

    assertThat(project.text("echo", "{'text': 'a\u2028ü'}")).isEqualTo("a\u2028ü");
    assertThat(project.text("echo", "{'text': 'b'}")).isEqualTo("b");
  }
}
