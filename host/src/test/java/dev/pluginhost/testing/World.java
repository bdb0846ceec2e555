package dev.pluginhost.testing;

import static org.assertj.core.api.Assertions.assertThatCode;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.inject.Module;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.cli.PluginHostCommand;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.fixture.FixtureServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * One test's throw-away home and project, with the servers and hosts that it starts. Use with
 * {@code @RegisterExtension}.
 */
public final class World implements AfterEachCallback, AutoCloseable {
  public static final String TOKEN = "test-token-0123456789";

  public final Path root =
      TestFiles.folder(TestFiles.unchecked(() -> Files.createTempDirectory("plugin-host-test")));
  public final Path home = TestFiles.folder(root.resolve("home"));
  public final Path project = TestFiles.folder(root.resolve("project"));
  public final Path configFolder = TestFiles.folder(home.resolve(".config/opencode"));

  /** The environment of the hosts that are started from now on. */
  public final Map<String, String> variables = new HashMap<>(System.getenv());

  private final Deque<AutoCloseable> started = new ArrayDeque<>();

  public World() {
    variables
        .keySet()
        .removeIf(name -> name.matches("(XDG|OPENCODE|PLUGIN_HOST)_.*|(?i:.*_proxy)"));
    variables.put("HOME", home.toString());
    variables.put("USERPROFILE", home.toString());
    variables.put("OPENCODE_TEST_MANAGED_CONFIG_DIR", root.resolve("managed").toString());
  }

  public Environment environment() {
    return new Environment(variables, project, Environment.Os.current());
  }

  public LocalFakeServer local(String name) {
    return closeLater(new LocalFakeServer(root, name, FakeMcp.class));
  }

  /** A local server with every feature of MCP, in both eras. */
  public LocalFakeServer fixture(String name) {
    return closeLater(new LocalFakeServer(root, name, FixtureServer.class));
  }

  /** A Streamable HTTP server that is up. */
  public RemoteFakeServer remote(String name) {
    return up(new RemoteFakeServer(root, name, false));
  }

  public RemoteFakeServer legacySse(String name) {
    return up(new RemoteFakeServer(root, name, true));
  }

  /** Writes a file; a relative name starts at OpenCode's global config folder. */
  public Path write(String name, String content) {
    return TestFiles.write(configFolder.resolve(name), content);
  }

  /** Makes this the global config. */
  public void configure(ObjectNode config) {
    write("opencode.json", config.toPrettyString());
  }

  public void configure(FakeServer... servers) {
    configure(configOf(servers));
  }

  public static ObjectNode configOf(FakeServer... servers) {
    ObjectNode config = Json.object();
    ObjectNode mcp = config.putObject("mcp");
    Arrays.stream(servers).forEach(server -> mcp.set(server.name, server.entry()));
    return config;
  }

  /** Starts a host in this JVM. */
  public RunningHost start(Module... more) {
    return closeLater(RunningHost.inThisJvm(environment(), true, more));
  }

  /** Starts a host in this JVM that, like one started on demand, has no project open. */
  public RunningHost startWithoutProject() {
    return closeLater(
        RunningHost.inThisJvm(new Environment(variables, home, Environment.Os.current()), false));
  }

  /**
   * Starts the packaged jar, as {@code serve} with these further arguments. For {@code *IT} tests.
   */
  public RunningHost startJar(String... arguments) {
    return closeLater(RunningHost.fromJar(this, Ports.reserve(), arguments));
  }

  /** Runs a command line in this JVM, in the project's directory. */
  public Ran run(String... arguments) {
    return runWithToken(TOKEN, arguments);
  }

  public Ran runWithToken(String token, String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int exitCode =
        PluginHostCommand.run(
            new Shell(
                environment(), Optional.of(token), new PrintWriter(out), new PrintWriter(err)),
            arguments);
    return new Ran(exitCode, out.toString(), err.toString());
  }

  /** A command that has ended. */
  public record Ran(int exitCode, String out, String err) {
    public JsonNode json() {
      return TestFiles.unchecked(() -> Json.parse(out));
    }
  }

  public <T extends AutoCloseable> T closeLater(T resource) {
    started.push(resource);
    return resource;
  }

  @Override
  public void afterEach(ExtensionContext context) throws Exception {
    close();
  }

  @Override
  public void close() throws IOException {
    while (!started.isEmpty()) {
      TestFiles.unchecked(
          () -> {
            started.pop().close();
            return null;
          });
    }
    // Windows frees a file a moment after the process that held it has ended.
    Wait.untilAsserted(() -> assertThatCode(this::deleteRoot).doesNotThrowAnyException());
  }

  private void deleteRoot() throws IOException {
    if (OS.WINDOWS.isCurrentOs()) {
      TestFiles.under(root).forEach(file -> file.toFile().setWritable(true));
    }
    MoreFiles.deleteRecursively(root, RecursiveDeleteOption.ALLOW_INSECURE);
  }

  private RemoteFakeServer up(RemoteFakeServer server) {
    server.comeUp();
    return closeLater(server);
  }
}
