package dev.pluginhost.cli.install;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.cli.client.Program;
import dev.pluginhost.cli.doctor.Finding;
import dev.pluginhost.testing.AgentWorlds;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AgentCheckTest {
  @RegisterExtension final World world = AgentWorlds.create();

  /** Stands for the installed jar. */
  static final class Version {
    public static void main(String[] arguments) {
      System.out.println("plugin-host 0");
    }
  }

  /** What Codex writes when the person approves the hooks. */
  static String approvalOf(HookEntries hooks) throws IOException {
    return CodexApproval.hashesByPlace(hooks).entrySet().stream()
        .map(
            hook ->
                "\n[hooks.state.'%s%s']\ntrusted_hash = '%s'\n"
                    .formatted(hooks.file(), hook.getKey(), hook.getValue()))
        .collect(joining());
  }

  @BeforeEach
  void installTheProgram() {
    world.variables.put("XDG_DATA_HOME", world.root.resolve("it's data").toString());
    String classes =
        TestFiles.PROJECT_ROOT.resolve("host/target/test-classes").toAbsolutePath().toString();
    TestFiles.write(
        Program.argumentFile(world.environment()),
        "-cp \"%s\" %s".formatted(classes.replace('\\', '/'), Version.class.getName()));
  }

  @Test
  void anAgentWithoutTheHostIsNotMentionedEvenIfItsFileIsBroken() {
    TestFiles.write(world.home.resolve(".claude.json"), "{");
    TestFiles.write(world.home.resolve(".cursor/mcp.json"), "{\"mcpServers\": {}}");

    assertThat(AgentCheck.ofAll(world.environment())).isEmpty();
  }

  @Test
  void codexsHooksAreAFaultUntilThePersonHasApprovedThem() throws IOException {
    Path config = world.home.resolve(".codex/config.toml");
    assertThat(Setups.install(world, Agent.CODEX, false)).contains("will ask you to approve");
    assertThat(config).content().doesNotContain("trusted_hash");
    assertThat(complaints()).singleElement().asString().contains("fault", "until you approve");

    HookEntries hooks =
        Agent.CODEX
            .hooks(world.environment(), Program.installed(world.environment()))
            .orElseThrow();
    TestFiles.write(config, TestFiles.read(config) + approvalOf(hooks));
    assertThat(complaints()).isEmpty();
    assertThat(Setups.install(world, Agent.CODEX, false)).doesNotContain("approve");

    TestFiles.write(hooks.file(), TestFiles.read(hooks.file()).replace("180", "181"));
    assertThat(complaints()).singleElement().asString().contains("warning", "changed");
    TestFiles.write(config, TestFiles.read(config) + "enabled = false\n");
    assertThat(complaints()).singleElement().asString().contains("fault", "switched off");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "CURSOR | home/.cursor/mcp.json | java | gone | fault.*is not there",
        "CURSOR | it's data/plugin-host/program/launch.args | Version | Gone | fault.*ended with code 1.*Gone",
        "CURSOR | home/.cursor/mcp.json | --agent | --other | warning.*earlier release",
        "CLAUDE | home/.claude.json | \"plugin-host\" | \"other\" | fault.*has no entry",
        "CLAUDE | home/.claude/settings.json | PreToolUse | Other | fault.*lacks the host's hooks for PreToolUse",
        "CLAUDE | home/.claude/settings.json | \"env\" | \"disableAllHooks\": true, \"env\" | fault.*disableAllHooks",
        "CLAUDE | home/.claude/settings.json | \"env\" | env | fault.*settings.json.*syntax error",
        "CLAUDE | home/.claude/settings.json | java | gone | fault.*its hooks name.*is not there",
        "GEMINI | home/.gemini/settings.json | \"hooks\": { | \"mcp\": {\"allowed\": [\"a\"]}, \"hooks\": { | fault.*switch the server",
        "GEMINI | home/.config/opencode/opencode.json | OLD | NEW | warning.*NEW_KEY.*not told to pass"
      })
  void whatWouldKeepAnAgentFromTheHostIsNamed(
      Agent agent, String name, String from, String to, String complaint) {
    world.write("opencode.json", "{\"mcp\": {\"a\": {\"command\": [\"x\", \"{env:OLD_KEY}\"]}}}");
    Setups.install(world, agent, false);
    Path file = world.root.resolve(name);

    TestFiles.write(file, TestFiles.read(file).replace(from, to));

    assertThat(complaints()).singleElement().asString().containsPattern(complaint);
  }

  @Test
  void doctorFailsForAnAgentThatCannotReachTheHost() {
    Setups.install(world, Agent.GEMINI, false);
    assertThat(AgentCheck.ofAll(world.environment()))
        .hasSize(2)
        .allMatch(finding -> finding.verdict() == Finding.Verdict.OK);
    TestFiles.delete(Program.argumentFile(world.environment()));

    World.Ran ran = world.run("doctor");

    assertThat(ran.exitCode()).isEqualTo(1);
    assertThat(ran.out()).contains("agent gemini", "its hooks name", "plugin-host install gemini");
  }

  private List<String> complaints() {
    return AgentCheck.ofAll(world.environment()).stream()
        .filter(finding -> finding.verdict() != Finding.Verdict.OK)
        .map(finding -> finding.verdict().label() + " " + finding.detail())
        .toList();
  }
}
