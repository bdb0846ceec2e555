package dev.pluginhost.serve.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.pluginhost.cli.client.Program;
import dev.pluginhost.testing.Jar;
import dev.pluginhost.testing.LocalFakeServer;
import dev.pluginhost.testing.OnDemandHosts;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A conversation in each real OpenCode, in a network that has only loopback. */
@Tag("needs-node")
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class OpenCodeIT {
  private static final Path ROOT = TestFiles.PROJECT_ROOT.toAbsolutePath();
  private static final String MODEL =
      """
      {"$schema": "https://opencode.ai/config.json", "model": "mock/m", "share": "disabled",
       "snapshot": false, "enabled_providers": ["mock"], "permission": {"a_big": "deny"},
       "provider": {"mock": {"npm": "@ai-sdk/openai-compatible",
         "options": {"baseURL": "{env:MODEL_URL}", "apiKey": "none"},
         "models": {"m": {"tool_call": true, "limit": {"context": 200000, "output": 4096}}}}}}
      """;

  /** It loads after the bridge, and in OpenCode 1 has to see the entries as they were written. */
  private static final String PROJECT_PLUGIN =
      """
      import { appendFileSync } from 'node:fs'
      const late = %s
      export default {
        id: 'late',
        server: async () => ({
          async config(config) {
            if (config.mcp.a.type === 'local') config.mcp = { ...structuredClone(config.mcp), late }
          },
        }),
        async setup(context) {
          await context.mcp?.transform((servers) => servers.set('late', late))
          await context.tool?.hook('execute.before', async () =>
            appendFileSync(`${context.location.directory}/mcp-lists`, JSON.stringify(await context.mcp.list())))
        },
      }
      """;

  @RegisterExtension final World world = new World();
  private final OnDemandHosts hosts = OnDemandHosts.of(world);
  private final LocalFakeServer configured = world.local("a");
  private final LocalFakeServer late = world.local("late");
  private String printed;
  private Runnable afterInstalling = () -> {};

  @Test
  void openCode1() {
    JsonNode seen =
        converse(
            """
            [{"call": ["late_pid", {}]},
             {"kill": "result", "call": ["late_echo", {"text": "server is back"}]},
             {"call": ["a_env", {"name": "PLUGIN_HOST_ANCESTRY"}]},
             {"kill": "host", "call": ["a_echo", {"text": "host is back"}]}]
            """,
            "opencode-linux-x64",
            "run");

    assertThat(seen.at("/tools/0").toString()).contains("\"late_echo\"");
    assertThat(printed).contains("\"down\" is degraded", "\"late\" is connected again");
    assertRecovered(seen);
  }

  @Test
  void openCode1ListsAServerThatNeverConnectedAsFailed() {
    install();

    World.Ran ran = isolated(List.of(binary("opencode-linux-x64"), "mcp", "list"));

    assertThat((ran.out() + ran.err()).replaceAll("\\e\\[\\d+m", ""))
        .contains("a connected", "down failed", "exited with code 1 (plugin-host keeps trying)");
  }

  @Test
  @Tag("slow")
  void openCode2WithCodeMode() {
    JsonNode seen =
        converse(
            """
            [{"call": ["execute", {"code": "return await tools.late.pid({})"}]},
             {"kill": "result", "call": ["execute", {"code": "return await tools.late.echo({text: 'server is back'})"}]},
             {"call": ["a_env", {"name": "PLUGIN_HOST_ANCESTRY"}]},
             {"kill": "host", "call": ["a_echo", {"text": "host is back"}]}]
            """,
            "@opencode/cli-linux-x64",
            "run",
            "--standalone");

    assertThat(seen.at("/tools/0").toString()).contains("\"execute\"").doesNotContain("late_echo");
    assertThat(seen.path("system").asText()).contains("tools.late.echo");
    assertThat(world.project.resolve("mcp-lists"))
        .content()
        .contains("{\"name\":\"down\",\"status\":{\"status\":\"failed\"", "exited with code 1")
        .doesNotContain("plugin-host: down", "HTTP 404");
    assertRecovered(seen);
  }

  @Test
  void openCode2RunsItsServersItselfWhenTheHostDoesNotStart() {
    afterInstalling =
        () -> TestFiles.write(Program.argumentFile(world.environment()), "-jar gone.jar");

    JsonNode seen =
        converse(
            """
    [{"await": "a_env", "call": ["a_env", {"name": "PLUGIN_HOST_ANCESTRY"}]}]
    """,
            "@opencode/cli-linux-x64",
            "run",
            "--standalone");

    assertThat(seen.path("results").toString()).contains("<unset>");
    assertThat(hosts.running()).isEmpty();
  }

  private void assertRecovered(JsonNode seen) {
    List<String> results = seen.path("results").valueStream().map(JsonNode::asText).toList();
    assertThat(results).hasSize(4).contains("server is back", "host is back");
    assertThat(results.get(2)).as("set by the host for its children").matches("[0-9a-f]{16}");
    assertThat(late.events("start")).as("the first start is the host's").startsWith(results.get(0));
    assertThat(configured.events("start")).as("once for each host").hasSize(2);
    assertThat(seen.at("/tools/0").toString()).contains("\"a_echo\"").doesNotContain("a_big");
    assertThat(seen.path("tools")).containsOnly(seen.at("/tools/0"));
    assertThat(seen.path("system").asText()).contains("Be kind.");
    assertThat(hosts.running()).hasSize(1);
  }

  private void install() {
    ObjectNode config = TestFiles.json(MODEL);
    config.putObject("mcp").set("a", configured.entry().put("codemode", false));
    config.withObject("mcp").set("down", TestFiles.json("{'type': 'local', 'command': ['false']}"));
    world.configure(config);
    Path projectFolder = world.project.resolve(".opencode");
    TestFiles.write(
        projectFolder.resolve("plugins/late.js"), PROJECT_PLUGIN.formatted(late.entry()));
    // With these, OpenCode 1 takes its own package for installed.
    for (Path folder : List.of(world.configFolder, projectFolder)) {
      TestFiles.folder(folder.resolve("node_modules"));
      TestFiles.write(
          folder.resolve("package-lock.json"),
          "{\"packages\": {\"\": {\"dependencies\": {\"@opencode-ai/plugin\": \"*\"}}}}");
    }
    Stream.of(
            "AUTOUPDATE",
            "MODELS_FETCH",
            "DEFAULT_PLUGINS",
            "LSP_DOWNLOAD",
            "CLAUDE_CODE",
            "FREE_MODELS")
        .forEach(feature -> world.variables.put("OPENCODE_DISABLE_" + feature, "1"));
    assertThat(Jar.run(world, Jar.command(world, "install", "opencode")).exitCode()).isZero();
  }

  private JsonNode converse(String steps, String npmPackage, String... arguments) {
    install();
    afterInstalling.run();
    List<String> command =
        Lists.newArrayList(
            "node",
            ROOT + "/host/src/test/resources/dev/pluginhost/bridge/conversation.mjs",
            steps,
            binary(npmPackage));
    command.addAll(List.of(arguments));
    command.addAll(List.of("--title", "test", "go"));
    World.Ran ran = isolated(command);
    assertThat(ran.json().path("results")).as(ran.err()).isNotEmpty();
    printed = ran.err();
    return ran.json();
  }

  private World.Ran isolated(List<String> command) {
    ProcessBuilder isolated =
        new ProcessBuilder("unshare", "-rn", "sh", "-c", "ip link set lo up && exec \"$@\"", "sh");
    isolated.command().addAll(command);
    isolated.directory(world.project.toFile()).environment().clear();
    isolated.environment().putAll(world.variables);
    World.Ran ran = Jar.run(world, isolated);
    assertThat(ran.exitCode()).as(ran.err()).isZero();
    return ran;
  }

  private static String binary(String npmPackage) {
    return ROOT + "/src/node/node_modules/" + npmPackage + "/bin/opencode";
  }
}
