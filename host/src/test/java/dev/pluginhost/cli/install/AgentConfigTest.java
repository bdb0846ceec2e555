package dev.pluginhost.cli.install;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.cli.client.Program;
import dev.pluginhost.project.TrustedDirectories;
import dev.pluginhost.testing.AgentWorlds;
import dev.pluginhost.testing.JsonLines;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AgentConfigTest {
  private static final Program PROGRAM =
      new Program(Path.of("java"), List.of("@C:\\plugin-host\\é \"x\""));
  private static final String TOML =
      """
      # mine
      model = "o" # why
      [mcp_servers.other]
      command = 'x'
      """;

  @RegisterExtension final World world = AgentWorlds.create();

  @ParameterizedTest
  @CsvSource({
    "CLAUDE, LINUX, .claude.json, mcpServers",
    "CURSOR, LINUX, .cursor/mcp.json, mcpServers",
    "GEMINI, LINUX, .gemini/settings.json, mcpServers",
    "VSCODE, LINUX, .config/Code/User/mcp.json, servers",
    "VSCODE, MAC, Library/Application Support/Code/User/mcp.json, servers",
    "VSCODE, WINDOWS, AppData/Roaming/Code/User/mcp.json, servers"
  })
  void eachAgentGetsAnEntryInItsOwnFile(Agent agent, Environment.Os os, String file, String key)
      throws IOException {

    Addition addition = additions(agent, os).get(0);

    Edit.adding(addition).apply();

    JsonNode entry =
        JsonLines.parse(TestFiles.read(world.home.resolve(file))).path(key).path("plugin-host");
    assertThat(entry.path("command").asText()).isEqualTo("java");
    assertThat(entry.path("args"))
        .extracting(JsonNode::asText)
        .startsWith(PROGRAM.arguments().get(0), "attach");
    assertThat(Edit.adding(addition).changesFile()).isFalse();
    Edit.removing(addition).apply();
    assertThat(addition.file()).doesNotExist();
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void encodingLineEndsLinkAndPermissionsStayAndThereIsABackup() throws IOException {
    Addition addition = additions(Agent.CURSOR).get(0);
    byte[] original = "\uFEFF{\r\n\t// größe\r\n\t\"a\": 1.0,\r\n}".getBytes(UTF_16LE);
    Path real = TestFiles.write(world.root.resolve("dotfiles/mcp.json"), original);
    Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-r-----"));
    TestFiles.folder(addition.file().getParent());
    Files.createSymbolicLink(addition.file(), real);

    Edit.adding(addition).apply();

    assertThat(Files.readString(real, UTF_16LE))
        .startsWith("\uFEFF{\r\n\t\"mcpServers\": {\r\n\t\t\"plugin-host\": {\r\n")
        .endsWith("},\r\n\t// größe\r\n\t\"a\": 1.0,\r\n}");
    assertThat(addition.file()).isSymbolicLink();
    assertThat(Files.getPosixFilePermissions(real))
        .isEqualTo(PosixFilePermissions.fromString("rw-r-----"));
    assertThat(addition.file().resolveSibling("mcp.json.plugin-host.bak"))
        .hasBinaryContent(original);
    Edit.removing(addition).apply();
    assertThat(real).hasBinaryContent(original);
  }

  @Test
  void whatTheUserAddedSinceSurvivesReinstallingAndUninstalling() throws IOException {
    Addition addition = additions(Agent.CLAUDE).get(0);
    String text =
        "{\"mcpServers\": {\"b\": {}, \"plugin-host\": {\"command\": \"old\", \"trust\": true}}}";

    String updated = addition.addTo(text);

    assertThat(updated).contains("\"command\": \"java\", \"trust\": true");
    assertThat(addition.removeFrom(updated)).isEqualTo("{\"mcpServers\": {\"b\": {}}}");
  }

  @Test
  void codexGetsATableAndKeepsTheRest() throws IOException {
    world.variables.put("CODEX_HOME", world.root.toString());
    Addition addition = additions(Agent.CODEX).get(0);
    String later = "\n# next\n[profiles.fast]\nmodel = \"m\"\n";

    String added = addition.addTo(TOML);

    assertThat(addition.file()).isEqualTo(world.root.resolve("config.toml"));
    assertThat(added)
        .startsWith("mcp_optional_startup_grace_ms = 45000")
        .contains(TOML, "tool_timeout_sec = 86400");
    assertThat(new TomlMapper().readTree(added).at("/mcp_servers/plugin-host/args"))
        .isEqualTo(PlainJson.tree(PROGRAM.argumentsTo("attach", "--agent", "codex")));
    assertThat(addition.addTo(added + later)).isEqualTo(added + later);
    assertThat(addition.addTo(added.replace("\"java\"", "\"old\"") + later))
        .isEqualTo(added + later);
    assertThat(addition.removeFrom(added + "[mcp_servers.\"plugin-host\".env]\nA = '1'\n" + later))
        .isEqualTo(TOML + "\n" + later);
  }

  @Test
  void codexKeepsWhatTheUserWroteInTheHostsTable() throws IOException {
    Addition addition = additions(Agent.CODEX).get(0);
    String table =
        """
        mcp_optional_startup_grace_ms = 5
        [mcp_servers.plugin-host]
        enabled_tools = ["a"]
        "command" = %s # why
        args = %s
        # slow machine
        startup_timeout_sec = 120
        tool_timeout_sec = 7
        env_vars = [{name = "MINE"}]
        [mcp_servers.plugin-host.env]
        command = "mine"
        """;
    JsonNode args = PlainJson.tree(PROGRAM.argumentsTo("attach", "--agent", "codex"));

    assertThat(addition.addTo(table.formatted("'old # java'", "[\n  '-jar', # [x]\n  'old',\n]")))
        .isEqualTo(table.formatted("\"java\"", args));
    assertThat(addition.addTo("[mcp_servers.plugin-host]\r\ncommand = 'java'"))
        .endsWith("\r\nargs = " + args + "\r\ncommand = 'java'");
  }

  @Test
  void agentsThatWithholdVariablesAreToldWhichTheConfigNames() throws IOException {
    String config = "{\"mcp\": {\"a\": {\"command\": [\"x\", \"{env:%s}\"]}}}";
    world.write("opencode.json", config.formatted("GLOBAL_KEY"));
    TestFiles.write(world.project.resolve("opencode.json"), config.formatted("UNTRUSTED_KEY"));
    Path trusted = TestFiles.folder(world.root.resolve("trusted"));
    TestFiles.write(trusted.resolve("opencode.json"), config.formatted("TRUSTED_KEY"));
    new TrustedDirectories(world.environment()).add(trusted);

    assertThat(
            additions(Agent.CODEX)
                .get(0)
                .addTo("[mcp_servers.plugin-host]\ncommand = 'x'\nenv_vars = ['MINE']"))
        .containsSubsequence("[\"MINE\",", "\"GLOBAL_KEY\"", "\"TRUSTED_KEY\"")
        .doesNotContain("UNTRUSTED");
    assertThat(
            additions(Agent.GEMINI)
                .get(0)
                .addTo(
                    "{\"mcpServers\": {\"plugin-host\": {\"command\": \"x\", \"env\": {\"GLOBAL_KEY\": \"mine\"}}}}"))
        .contains("\"GLOBAL_KEY\": \"mine\"", "\"TRUSTED_KEY\": \"$TRUSTED_KEY\"")
        .doesNotContain("UNTRUSTED");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "CURSOR | {~\"token\": secret} | line 2",
        "CURSOR | [] | JSON object",
        "CURSOR | {\"mcpServers\": []} | \"mcpServers\" must be an object",
        "CURSOR | {\"mcpServers\": {\"plugin-host\": {\"url\": \"\"}}} | has no \"command\"",
        "CODEX | a = 1~b = secret | line 2",
        "CODEX | mcp_servers = {a = {command = 'x'}} | by hand",
        "CODEX | [mcp_servers.plugin-host]~url = 'x' | has no \"command\"",
        "OPENCODE | export default {} | rename it"
      })
  void aFileThatCannotBeEditedIsNamedAndLeftAlone(Agent agent, String content, String problem) {
    Path file = TestFiles.write(additions(agent).get(0).file(), content.replace('~', '\n'));

    World.Ran ran = world.run("install", agent.toString());

    assertThat(ran.exitCode()).isEqualTo(1);
    assertThat(ran.err()).contains(file.toString(), problem).doesNotContain("secret");
    assertThat(TestFiles.under(world.home)).containsExactly(file);
    assertThat(file).hasContent(content.replace('~', '\n'));
  }

  @Test
  void aReadOnlyFileIsFoundBeforeAnyOtherIsWritten() {
    Path settings = TestFiles.write(additions(Agent.CLAUDE).get(1).file(), "{}");
    assertThat(settings.toFile().setReadOnly()).isTrue();
    world.closeLater(() -> settings.toFile().setWritable(true));

    assertThat(world.run("install", "claude").err()).contains(settings.toString(), "read-only");
    assertThat(TestFiles.under(world.home)).containsExactly(settings);
  }

  @Test
  void aFileOverTheLimitIsRefused() throws IOException {
    Path settings = TestFiles.write(additions(Agent.GEMINI).get(0).file(), "{}");
    try (RandomAccessFile file = new RandomAccessFile(settings.toFile(), "rw")) {
      file.setLength((128 << 20) + 1);
    }

    assertThat(world.run("install", "gemini").err()).contains(settings.toString(), "128 MB");
  }

  private List<Addition> additions(Agent agent) {
    return additions(agent, Environment.Os.current());
  }

  private List<Addition> additions(Agent agent, Environment.Os os) {
    return TestFiles.unchecked(
        () -> agent.additions(new Environment(world.variables, world.project, os), PROGRAM));
  }
}
