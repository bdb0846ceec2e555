package dev.pluginhost.cli.install;

import static dev.pluginhost.testing.TestFiles.json;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.cli.attach.AttachedAgent;
import dev.pluginhost.cli.edit.TextFile;
import dev.pluginhost.config.ConfigFiles;
import dev.pluginhost.config.ProjectConfig;
import dev.pluginhost.config.ServerConfig;
import dev.pluginhost.project.permission.Permissions;
import dev.pluginhost.testing.AgentWorlds;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.JsonLines;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** In the tables, ` stands for a double quote and ~ for a line break. */
class AdoptionTest {
  private static final String JSON =
      """
      {
        // mine
        "theme": "dark",
        "%s": {
          "a": {"command": "x", /* why */ "args": ["1"]},
          "größe.b": {
            "command": "y"
          }
        }
      }
      """;
  private static final String TOML =
      """
      model = "o"

      [mcp_servers.a]
      command = 'x' # why
      args = [
        "1",
      ]

      [mcp_servers."größe.b"]
      command = "y"
      [profiles.fast]
      model = "m"
      [mcp_servers.a.env]
      K = "v"\
      """;

  @RegisterExtension final World world = AgentWorlds.create();

  @ParameterizedTest
  @EnumSource(names = "OPENCODE", mode = EnumSource.Mode.EXCLUDE)
  void serversMoveToTheHostAndComeBackByteForByte(Agent agent) {
    String original = write(agent, sample(agent).replace("\n", "\r\n"));

    assertThat(Setups.install(world, agent, true)).contains("Adopted the server \"a\"");

    assertThat(serversOf(agent).fieldNames()).toIterable().containsExactly("plugin-host");
    assertThat(adopted(agent).fieldNames()).toIterable().containsExactly("a", "größe.b");
    assertThat(Setups.install(world, agent, true))
        .contains("already installed", "no servers of its own");
    assertThat(world.run("uninstall", agent.toString()).out())
        .contains("Gave the server \"a\" back");
    assertThat(TestFiles.read(fileOf(agent))).isEqualTo(original);
    assertThat(TestFiles.under(world.environment().data())).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"CLAUDE", "CODEX", "GEMINI"})
  void entriesComeBackWithTheirCommentsIntoAFileThatHasChanged(Agent agent) {
    write(agent, sample(agent));
    JsonNode before = serversOf(agent);
    assertThat(Setups.install(world, agent, false))
        .contains("\"a\"", "install " + agent + " --adopt");
    assertThat(adopted(agent)).isEmpty();
    Setups.install(world, agent, true);
    write(
        agent,
        TestFiles.read(fileOf(agent)).replace("dark", "light").replace("\"m\"", "\"light\""));

    JsonNode report = world.run("uninstall", agent.toString(), "--json").json();

    assertThat(serversOf(agent).toString()).isEqualTo(before.toString());
    assertThat(TestFiles.read(fileOf(agent)))
        .contains("why", "light")
        .doesNotContain("plugin-host");
    assertThat(report.path("servers").findValuesAsText("change"))
        .containsExactly("restored", "restored");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "CLAUDE | {`command`: `${BIN:-npx}`, `args`: [`$K`], `env`: {`A`: `${K}`}, `timeout`: 5000}"
            + "| {'type': 'local', 'command': ['npx', '$K'], 'environment': {'A': 'v'}, 'timeout': {'execution': 5000}}",
        "CLAUDE | {`type`: `sse`, `url`: `https://h/${K}`, `headers`: {`A`: `b`}}"
            + "| {'type': 'remote', 'url': 'https://h/v', 'headers': {'A': 'b'}}",
        "GEMINI | {`command`: `sh`, `args`: [`$K $1 $own`], `env`: {`A`: `$NONE`}, `cwd`: `sub`, `trust`: true}"
            + "| {'type': 'local', 'command': ['sh', 'v $1 $own'], 'environment': {'A': ''}, 'cwd': 'sub'}",
        "GEMINI | {`httpUrl`: `https://h`, `description`: `d`} | {'type': 'remote', 'url': 'https://h'}",
        "VSCODE | {`type`: `stdio`, `command`: `x`, `args`: [`${env:K}`]} | {'type': 'local', 'command': ['x', 'v']}",
        "CODEX | command = `x`~args = [`${K}`]~startup_timeout_sec = 1.5~tool_timeout_sec = 9"
            + "| {'type': 'local', 'command': ['x', '${K}'], 'timeout': {'startup': 1500, 'execution': 9000}}",
        "CODEX | url = `https://h`~bearer_token_env_var = `K`~env_http_headers = {A = `K`}"
            + "| {'type': 'remote', 'url': 'https://h', 'headers': {'A': 'v', 'Authorization': 'Bearer v'}}"
      })
  void anEntryMeansTheSameAsItDid(Agent agent, String entry, String translation) {
    world.variables.put("K", "v");
    writeServer(agent, entry);

    Setups.install(world, agent, true);

    assertThat(Json.sorted(adopted(agent).path("a")))
        .hasToString(Json.sorted(json(translation)).toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "CLAUDE | {`url`: `https://h`, `headersHelper`: `x`} | | | headersHelper",
        "CLAUDE | {`type`: `ws`, `url`: `wss://h`} | | | no transport",
        "CLAUDE | {`command`: `x`, `args`: `y`} | | | not a list",
        "CLAUDE | {`command`: `x`, `args`: [`{file:/etc/passwd}`]} | | | would expand",
        "CLAUDE | 7 | | | no `command`",
        "CLAUDE | {`command`: `plugin-host`, `args`: [`attach`]} | | | the host itself",
        "CLAUDE | {`command`: `x`} | home/.claude/settings.json | {`permissions`: {`ask`: [`mcp__a__b`]}} | names its tools",
        "CLAUDE | {`command`: `x`} | home/.claude/settings.json | {`hooks`: {`Stop`: [{`matcher`: `mcp__a__.*`}]}} | names its tools",
        "CLAUDE | {`command`: `x`} | project/.claude/settings.local.json | {`permissions`: {`deny`: [`mcp__a`]}} | names its tools",
        "CLAUDE | {`command`: `x`} | home/.config/opencode/opencode.json | {`mcp`: {`a`: {`command`: [`y`]}}} | another server",
        "CLAUDE | {`command`: `x`} | home/.config/opencode/opencode.json | {`mcp`: {`a`: {`enabled`: false}}} | off",
        "GEMINI | {`command`: `x`} | home/.gemini/policies/p.toml | [[rule]]~mcpName = `a`~decision = `deny` | names its tools",
        "CLAUDE | {`command`: `x`} | home/.claude/settings.json | {`hooks`: {`PreToolUse`: [{`matcher`: `mcp__.*__write.*`}]}} | names its tools",
        "CLAUDE | {`command`: `x`} | home/.claude/settings.json | {`permissions`: {`deny`: [`mcp__*__drop`]}} | names its tools",
        "CODEX | command = `x` | home/.codex/hooks.json | {`hooks`: {`PreToolUse`: [{`matcher`: `^mcp__[ab]__`}]}} | names its tools",
        "GEMINI | {`command`: `x`} | home/.gemini/policies/p.toml | [[rule]]~mcpName = `*`~toolName = `drop`~decision = `deny` | names its tools",
        "GEMINI | {`command`: `x`} | home/.gemini/mcp-server-enablement.json | {`a`: {`enabled`: false}} | switched off",
        "GEMINI | {`command`: `x`} | home/.gemini/mcp-server-enablement.json | {`plugin-host`: {`enabled`: false}} | `plugin-host` off",
        "VSCODE | {`command`: `x`, `env`: {`K`: `${input:key}`}} | | | ${input:key}",
        "GEMINI | {`command`: `x`} | project/.gemini/settings.json | {`mcp`: {`excluded`: [`a`]}} | has settings for it",
        "CODEX | command = `x` | project/.codex/config.toml | mcp_servers.a.enabled = false | has settings for it",
        "CODEX | command = `x`~enabled = false | | | switched off",
        "CODEX | command = `x`~tools.b.approval_mode = `prompt` | | | approval mode"
      })
  void whatTheHostCannotRunAlikeStaysWithTheReason(
      Agent agent, String entry, String file, String content, String reason) {
    writeServer(agent, entry);
    JsonNode before = serversOf(agent).path("a");
    if (file != null) {
      TestFiles.write(world.root.resolve(file), spelt(content));
    }

    String printed = Setups.install(world, agent, true);

    assertThat(printed.lines())
        .anyMatch(line -> line.startsWith("Left the server \"a\"") && line.contains(spelt(reason)));
    assertThat(serversOf(agent).path("a")).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "CLAUDE | {`command`: `x`}",
        "GEMINI | {`command`: `x`, `trust`: true, `includeTools`: [`read(path)`, `drop`], `excludeTools`: [`drop`]}",
        "CODEX | command = `x`~default_tools_approval_mode = `approve`~enabled_tools = [`read`]"
      })
  void aToolThatTheAgentDeniedStaysDenied(Agent agent, String entry) {
    writeServer(agent, entry);
    TestFiles.write(
        world.home.resolve(".claude/settings.json"),
        json("{'permissions': {'allow': ['mcp__a__read'], 'deny': ['mcp__a__drop', 'mcp__ab']}}")
            .toString());
    world.write("opencode.json", "{\"permission\": {\"*\": \"allow\"}}");

    assertThat(Setups.install(world, agent, true))
        .contains(agent.toolPrefix() + "a_", "now denies", "will ask again");

    Permissions rules = Permissions.of(configOf(agent, world.project));
    assertThat(rules.denies("a_drop")).isTrue();
    assertThat(rules.denies("a_read")).isFalse();
  }

  @Test
  void aServerThatOpenCodeHasTooIsListedOnceAndAnotherReachesItsAgentAlone() {
    FakeServer both = world.remote("both");
    FakeServer own = world.remote("own");
    world.configure(both);
    ObjectNode servers = Json.object();
    servers.putObject("both").put("type", "http").set("url", both.entry().path("url"));
    servers.putObject("own").put("type", "http").set("url", own.entry().path("url"));
    write(Agent.CLAUDE, Json.object().set("mcpServers", servers).toString());

    Setups.install(world, Agent.CLAUDE, true);
    RunningHost host = world.start();
    host.awaitState("both", "connected");
    host.awaitState("own", "connected");

    assertThat(serversOf(Agent.CLAUDE)).hasSize(1);
    assertThat(new AttachedAgent(world, "claude").toolNames())
        .filteredOn(name -> name.endsWith("_echo"))
        .containsExactly("both_echo", "own_echo");
    assertThat(new AttachedAgent(world, "codex").toolNames())
        .contains("both_echo")
        .doesNotContain("own_echo");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "CODEX | command = `x`~env_vars = [`A_TOKEN`, `HTTPS_PROXY`, `TZ`, `UNSET`]~[mcp_servers.b]~command = `y`"
            + "~[mcp_servers.c]~url = `https://h`~bearer_token_env_var = `C_LOGIN`"
            + "| A_TOKEN HTTPS_PROXY TZ | TZ",
        "GEMINI | {`command`: `x`, `env`: {`A_TOKEN`: `$A_TOKEN`, `TZ`: `$TZ`}}, `b`: {`command`: `y`},"
            + " `c`: {`httpUrl`: `https://h`, `headers`: {`A`: `$C_LOGIN`}}"
            + "| A_TOKEN HTTPS_PROXY TZ | HTTPS_PROXY TZ"
      })
  void aVariableThatIsPassedOnForOneServerReachesNoOther(
      Agent agent, String entries, String seenByA, String seenByB) {
    world.variables.putAll(
        Map.of(
            "A_TOKEN", "a",
            "C_LOGIN", "https://me:word@h",
            "OWN_KEY", "o",
            "HTTPS_PROXY", "http://p",
            "TZ", "UTC"));
    TestFiles.write(
        world.environment().openCodeConfig().resolve("opencode.json"),
        spelt("{`mcp`: {`own`: {`command`: [`z`, `{env:OWN_KEY}`]}}}"));
    writeServer(agent, entries);

    Setups.install(world, agent, true);

    assertThat(serversOf(agent).toString()).contains("A_TOKEN", "C_LOGIN", "OWN_KEY");
    assertThat(seenBy("a", agent)).isEqualTo(seenByA);
    assertThat(seenBy("b", agent)).isEqualTo(seenByB);
    assertThat(seenBy("own", agent)).isEqualTo("OWN_KEY HTTPS_PROXY TZ");
    assertThat(configOf(agent, world.project).plugins().environment().orElseThrow().variables())
        .doesNotContainKeys("A_TOKEN", "C_LOGIN");
  }

  private String seenBy(String server, Agent agent) {
    Map<String, String> variables =
        configOf(agent, world.project).servers(List.of()).all().stream()
            .map(valid -> ((ServerConfig.Valid) valid).launch())
            .filter(launch -> launch.name().equals(server))
            .map(launch -> ((Endpoint.Local) launch.endpoint()).environment())
            .findAny()
            .orElseThrow();
    return Stream.of("A_TOKEN", "C_LOGIN", "OWN_KEY", "HTTPS_PROXY", "TZ", "UNSET")
        .filter(variables::containsKey)
        .collect(joining(" "));
  }

  @Test
  void claudeCodesServersOfOneProjectStayWithThatRepository() {
    Path worktree = TestFiles.folder(world.root.resolve("worktree"));
    Path impostor = TestFiles.folder(world.root.resolve("impostor"));
    Path link =
        TestFiles.write(
            world.project.resolve(".git/worktrees/w/gitdir"), worktree.resolve(".git") + "\n");
    TestFiles.write(worktree.resolve(".git"), "gitdir: " + link.getParent() + "\n");
    TestFiles.write(impostor.resolve(".git"), "gitdir: " + link.getParent() + "\n");
    ObjectNode config = json("{'mcpServers': {'all': {'command': 'x'}}}");
    config
        .putObject("projects")
        .set(
            world.project.toString().replace(File.separatorChar, '/'),
            json("{'mcpServers': {'local': {'command': 'y'}}, 'disabledMcpServers': ['all']}"));
    write(Agent.CLAUDE, config.toString());

    Setups.install(world, Agent.CLAUDE, true);

    for (Path inside : new Path[] {world.project.resolve("src"), worktree}) {
      JsonNode servers = configOf(Agent.CLAUDE, inside).plugins().document().path("mcp");
      assertThat(servers.has("local")).isTrue();
      assertThat(servers.at("/all/enabled").asBoolean(true)).isFalse();
    }
    assertThat(configOf(Agent.CLAUDE, impostor).plugins().document().path("mcp"))
        .isEqualTo(json("{'all': {'type': 'local', 'command': ['x']}}"));
    write(Agent.CLAUDE, JsonLines.parse(TestFiles.read(fileOf(Agent.CLAUDE))).toPrettyString());
    world.run("uninstall", "claude");
    assertThat(JsonLines.parse(TestFiles.read(fileOf(Agent.CLAUDE)))).isEqualTo(config);
  }

  @Test
  void aNewerEntryOfTheSameNameStaysAndTheOlderIsNotLost() {
    writeServer(Agent.CURSOR, "{`command`: `older`}");
    Setups.install(world, Agent.CURSOR, true);
    writeServer(Agent.CURSOR, "{`command`: `newer`}");

    JsonNode left = world.run("uninstall", "cursor", "--json").json().path("left");

    assertThat(serversOf(Agent.CURSOR).at("/a/command").asText()).isEqualTo("newer");
    assertThat(Path.of(left.at("/0/path").asText())).content().contains("older");
    assertThat(adopted(Agent.CURSOR)).isEmpty();
  }

  @Test
  void aPatternThatStillHoldsOrNeverDidKeepsNoServerBack() {
    writeServer(Agent.CLAUDE, "{`command`: `x`}");
    TestFiles.write(
        world.home.resolve(".claude/settings.json"),
        spelt(
            "{`permissions`: {`ask`: [`mcp__*`, `mcp__b__*`, `Bash(*)`]}, `hooks`: {`PreToolUse`:"
                + " [{`matcher`: `Edit|mcp__.*`}, {`matcher`: `Edit|mcp__b__.*`}, {`matcher`: `*`}]}}"));
    Setups.install(world, Agent.CLAUDE, false);

    assertThat(Setups.install(world, Agent.CLAUDE, true)).contains("Adopted the server \"a\"");
  }

  @Test
  void whatTheUserHasWrittenInTheHostsFileIsNotLost() {
    writeServer(Agent.CURSOR, "{`command`: `first`}");
    Setups.install(world, Agent.CURSOR, true);
    Path own = new AdoptionStore(world.environment(), Agent.CURSOR).configFile();
    TestFiles.write(own, TestFiles.read(own).replace("first", "edited"));
    write(Agent.CURSOR, spelt("{`mcpServers`: {`b`: {`command`: `y`}}}"));
    Setups.install(world, Agent.CURSOR, true);

    JsonNode left = world.run("uninstall", "cursor", "--json").json().path("left");

    assertThat(Path.of(left.at("/0/path").asText())).content().contains("edited");
    assertThat(serversOf(Agent.CURSOR).at("/a/command").asText()).isEqualTo("first");
    assertThat(adopted(Agent.CURSOR)).isEmpty();
  }

  @Test
  void serversGoBackOnlyToTheFileThatTheyCameFrom() {
    writeServer(Agent.CODEX, "command = `x`");
    Setups.install(world, Agent.CODEX, true);
    world.variables.put("CODEX_HOME", world.root.resolve("other").toString());
    String other = writeServer(Agent.CODEX, "command = `y`");

    assertThatThrownBy(() -> Setups.install(world, Agent.CODEX, true))
        .hasMessageContaining("already has the servers of");
    world.run("uninstall", "codex");
    assertThat(world.run("uninstall", "--purge").out()).contains("still use");

    assertThat(fileOf(Agent.CODEX)).hasContent(other);
    assertThat(adopted(Agent.CODEX).has("a")).isTrue();
  }

  private String sample(Agent agent) {
    return agent == Agent.CODEX ? TOML : JSON.formatted(listOf(agent).key());
  }

  private String writeServer(Agent agent, String entry) {
    return write(
        agent,
        spelt(
            agent == Agent.CODEX
                ? "[mcp_servers.a]~" + entry
                : "{`%s`: {`a`: %s}}".formatted(listOf(agent).key(), entry)));
  }

  private static String spelt(String cell) {
    return cell.replace('`', '"').replace('~', '\n');
  }

  private String write(Agent agent, String text) {
    TestFiles.write(fileOf(agent), text);
    return text;
  }

  private JsonNode serversOf(Agent agent) {
    ServerList list = listOf(agent);
    return TestFiles.unchecked(() -> TextFile.parse(list.file(), list::parse)).path(list.key());
  }

  private JsonNode adopted(Agent agent) {
    return configOf(agent, world.project).plugins().document().path("mcp");
  }

  private ProjectConfig configOf(Agent agent, Path directory) {
    ConfigFiles.Reader reader =
        new ConfigFiles.Reader(
            world.environment(), world.environment(), Optional.of(agent.toString()));
    return TestFiles.unchecked(new ConfigFiles(reader, new Secrets(), directory, false)::load);
  }

  private Path fileOf(Agent agent) {
    return listOf(agent).file();
  }

  private ServerList listOf(Agent agent) {
    return agent.servers(world.environment()).orElseThrow();
  }
}
