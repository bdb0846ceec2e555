package dev.pluginhost.cli.install;

import static dev.pluginhost.testing.TestFiles.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.cli.client.Program;
import dev.pluginhost.testing.Jar;
import dev.pluginhost.testing.LocalFakeServer;
import dev.pluginhost.testing.OnDemandHosts;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * One turn of each real agent, from a cold start, with a scripted model and no network. Its own
 * server is adopted and killed, and a plugin guards its shell.
 */
@Tag("needs-node")
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class RealAgentsIT {
  private static final Path PACKAGES =
      TestFiles.PROJECT_ROOT.resolve("src/node/node_modules").toAbsolutePath();
  private static final Path MODEL =
      TestFiles.PROJECT_ROOT
          .resolve("host/src/test/resources/dev/pluginhost/cli/install/scripted-turn.mjs")
          .toAbsolutePath();
  private static final String GUARD =
      """
      export const Guard = async () => ({
        'tool.execute.before': async (input, output) => {
          if (input.tool === 'bash' && output.args.command.includes('guarded')) throw new Error('hands off');
        },
      });
      """;

  @RegisterExtension final World world = new World();
  private final OnDemandHosts hosts = OnDemandHosts.of(world);
  private final LocalFakeServer server = world.local("own");

  @BeforeEach
  void leaveTheAgentsNothingOfTheDevelopers() {
    world.variables.keySet().retainAll(Set.of("HOME", "PATH"));
    world.variables.put("TMPDIR", TestFiles.folder(world.root.resolve("tmp")).toString());
    world.variables.put("SHOP_KEY", "value-of-the-shell");
    world.write("plugins/guard.js", GUARD);
  }

  @Test
  void claudeCode() {
    ObjectNode entry = entry().set("env", json("{'SHOP_KEY': '${SHOP_KEY}'}"));
    TestFiles.write(
        world.home.resolve(".claude.json"),
        Json.object().set("mcpServers", Json.object().set("own", entry)).toString());
    world.variables.putAll(Map.of("ANTHROPIC_BASE_URL", "MODEL_URL", "ANTHROPIC_API_KEY", "none"));
    server.set("instructions", "word ".repeat(2000));
    install(Agent.CLAUDE);

    List<String> requests =
        converse(
            "anthropic",
            steps(Agent.CLAUDE, "Bash", "command"),
            PACKAGES + "/@anthropic-ai/claude-code-linux-x64/claude",
            "--print",
            "Begin.",
            "--permission-mode=manual",
            "--allowedTools=Bash,mcp__plugin-host");

    assertThat(requests.get(0)).contains("mcp__plugin-host__own_env", "[cut]");
  }

  @Test
  void codex() throws IOException {
    Path config =
        TestFiles.write(
            world.home.resolve(".codex/config.toml"),
            "[mcp_servers.own]\ncommand = %s\nargs = %s\nenv_vars = ['SHOP_KEY']\n"
                .formatted(entry().path("command"), entry().path("args")));
    assertThat(install(Agent.CODEX)).contains("Codex will ask you to approve");
    // As the person would. That the guard then runs shows that doctor knows Codex's hashes.
    HookEntries hooks =
        Agent.CODEX
            .hooks(world.environment(), Program.installed(world.environment()))
            .orElseThrow();
    TestFiles.write(config, TestFiles.read(config) + AgentCheckTest.approvalOf(hooks));

    converse(
        "openai",
        steps(Agent.CODEX, "exec_command", "cmd"),
        PACKAGES + "/@openai/codex-linux-x64/vendor/x86_64-unknown-linux-musl/bin/codex",
        "exec",
        "--skip-git-repo-check",
        "--dangerously-bypass-approvals-and-sandbox",
        "--config=model_provider=test",
        "--config=model_providers.test={name='test', base_url='MODEL_URL'}",
        "Begin.");
  }

  @Test
  void geminiCli() {
    ObjectNode settings = json("{'security': {'auth': {'selectedType': 'gemini-api-key'}}}");
    settings
        .putObject("mcpServers")
        .set("own", entry().set("env", json("{'SHOP_KEY': '$SHOP_KEY'}")));
    TestFiles.write(world.home.resolve(".gemini/settings.json"), settings.toString());
    world.variables.putAll(
        Map.of(
            "GOOGLE_GEMINI_BASE_URL",
            "MODEL_URL",
            "GEMINI_API_KEY",
            "none",
            "GEMINI_CLI_TRUST_WORKSPACE",
            "true"));
    install(Agent.GEMINI);

    List<String> requests =
        converse(
            "google",
            steps(Agent.GEMINI, "run_shell_command", "command"),
            "node",
            PACKAGES + "/@google/gemini-cli/bundle/gemini.js",
            "--yolo",
            "--model=gemini-2.5-flash",
            "--prompt=Begin.");

    assertThat(requests.get(0)).containsOnlyOnce("own_env");
  }

  private ObjectNode entry() {
    List<String> command = server.command();
    return Json.object()
        .put("command", command.get(0))
        .set("args", PlainJson.tree(command.subList(1, command.size())));
  }

  private String install(Agent agent) {
    World.Ran ran = Jar.run(world, Jar.command(world, "install", agent.toString(), "--adopt"));
    assertThat(ran.out()).as(ran.err()).contains("Adopted the server \"own\"");
    return ran.out();
  }

  private ArrayNode steps(Agent agent, String shell, String commandKey) {
    String prefix = agent.toolPrefix() + "own_";
    return Json.array()
        .add(step(prefix + "env", "name", "SHOP_KEY"))
        .add(
            step(prefix + "cwd", "tag", "after the kill")
                .put("killPidIn", server.ledger().toString()))
        .add(step(shell, commandKey, "touch guarded"))
        .add(step(shell, commandKey, "touch free"));
  }

  private static ObjectNode step(String tool, String key, String value) {
    return Json.object().put("tool", tool).set("args", Json.object().put(key, value));
  }

  private List<String> converse(String vendor, ArrayNode steps, String... command) {
    ProcessBuilder isolated =
        new ProcessBuilder("unshare", "-rn", "sh", "-c", "ip link set lo up && exec \"$@\"", "sh");
    isolated.command().addAll(List.of("node", MODEL.toString(), vendor, steps.toString()));
    isolated.command().addAll(List.of(command));
    isolated.directory(world.project.toFile()).environment().clear();
    isolated.environment().putAll(world.variables);
    World.Ran ran = Jar.run(world, isolated);
    assertThat(ran.exitCode()).as(ran.err()).isZero();

    List<String> requests = ran.json().valueStream().map(JsonNode::asText).toList();
    assertThat(requests).as(ran.err()).hasSize(steps.size() + 1);
    assertThat(requests.get(0)).doesNotContain("value-of-the-shell", "host_hook");
    assertThat(requests.get(1)).contains("value-of-the-shell");
    assertThat(server.runsOf("after the kill")).isOne();
    assertThat(server.events("start")).hasSize(2);
    assertThat(requests.get(3)).contains("hands off");
    assertThat(world.project.resolve("guarded")).doesNotExist();
    assertThat(world.project.resolve("free")).exists();
    assertThat(hosts.running()).hasSize(1);
    return requests;
  }
}
