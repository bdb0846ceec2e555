package dev.pluginhost.project.permission;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.config.ConfigException;
import dev.pluginhost.config.ConfigFiles;
import dev.pluginhost.config.ProjectConfig;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PermissionsTest {
  @RegisterExtension final World world = new World();
  private final FakeServer server = world.remote("a");

  @Test
  void aDeniedToolIsNeitherListedNorCallableOnAnyEndpoint() {
    RunningHost host =
        start(
            "{'tools': {'a_ec*': false, 'a_pid': false}, 'permission': {'a_p?d': 'allow', 'a_cwd': 'deny', 'a_env': 'deny'},"
                + " 'permissions': [{'action': 'a_cwd', 'resource': '*', 'effect': 'allow'}, {'action': 'a_big', 'resource': 'other', 'effect': 'deny'}]}");

    assertThat(host.agent().toolNames())
        .contains("a_pid", "a_cwd", "a_big")
        .doesNotContain("a_echo", "a_env");
    assertThat(host.agent("/mcp/a").toolNames()).contains("pid").doesNotContain("echo", "env");
    assertThat(host.agent().failure("a_echo", "tag", "denied"))
        .contains("denied by the rule \"a_ec*\"", "opencode.json:");
    assertThat(host.agent("/mcp/a").failure("echo", "tag", "denied")).contains("denied");
    assertThat(world.run("call", "a_echo", "{\"tag\": \"denied\"}").exitCode()).isOne();
    assertThat(server.runsOf("denied")).isZero();
  }

  @Test
  void rulesMatchTheNameThatOpenCodeWouldHaveUsed() {
    String longName = "long".repeat(20);
    server.set(
        "extra-tools", "[{\"name\": \"" + longName + ".x\", \"description\": \"over-long\"}]");

    assertThat(start("{'permission': {'a_" + longName + "_x': 'deny'}}").agent().tools().toString())
        .contains("a_echo")
        .doesNotContain("over-long");
  }

  @Test
  void askGoesToThePersonThroughTheAgentThatCalled() {
    RunningHost host = start("{'permission': {'a_echo': 'ask'}}");
    Agent agent = host.agent("/mcp", TestFiles.json("{'elicitation': {}}"));

    agent.answerWith(
        question -> {
          assertThat(question.at("/params/requestedSchema/required")).isNotEmpty();
          String message = question.at("/params/message").asText();
          ObjectNode answer =
              Json.object().put("action", message.contains("declined") ? "decline" : "accept");
          return message.contains("unread")
              ? answer
              : answer.set("content", Json.object().put("allow", !message.contains("unticked")));
        });

    assertThat(agent.text("a_echo", "text", "harmless")).isEqualTo("harmless");
    for (String way : List.of("declined", "unread", "unticked")) {
      assertThat(agent.failure("a_echo", "tag", "refused", "text", way))
          .contains("did not approve");
    }
    assertThat(host.agent().failure("a_echo", "tag", "refused"))
        .contains("cannot be asked", "\"pluginHost\": {\"ask\": \"agent\"}");
    assertThat(server.runsOf("refused")).isZero();
  }

  @Test
  void approvalCanBeLeftToTheAgent() {
    assertThat(
            start("{'permission': 'ask', 'pluginHost': {'ask': 'agent'}}")
                .agent()
                .text("a_echo", "text", "x"))
        .isEqualTo("x");
  }

  @Test
  void aRuleThatCannotBeUnderstoodDenies() {
    assertThat(start("{'permission': {'a_echo': 'denny'}}").agent().toolNames())
        .contains("a_pid")
        .doesNotContain("a_echo");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{'permission': {'*': 'allow'}} | {'tools': {'a': false}} | true",
        "{'permission': {'*': 'ask', 'a': 'deny'}} | {'permission': {'*': 'allow'}} | true",
        "{'permission': {'*': 'ask', 'a': 'deny'}} | {'permission': 'allow'} | true",
        "{'permission': {'a': 'deny'}} | {'tools': {'a': true}} | true",
        "{'permissions': [{'action': '*', 'effect': 'allow'}]} | {'permission': {'a': 'deny'}} | true",
        "{'permission': {'a': 'deny'}} | {'permission': {'a': 'allow'}} | false",
        "{'tools': {'*': false}} | {'tools': {'a': true}} | false"
      })
  void whatEitherVersionOfOpenCodeDeniesIsDenied(String global, String project, boolean denied)
      throws ConfigException {
    world.configure(TestFiles.json(global));
    inProject(project);

    ProjectConfig config =
        new ConfigFiles(world.environment(), new Secrets(), world.project, true).load();

    assertThat(Permissions.of(config).denies("a")).isEqualTo(denied);
  }

  @ParameterizedTest
  @CsvSource({
    "WINDOWS, C:/Work/secrets/key, false",
    "WINDOWS, c:\\work\\SECRETS\\key, false",
    "WINDOWS, D:/Work/secrets/key, true",
    "LINUX, C:/Work/secrets/key, false",
    "LINUX, C:/Work/SECRETS/key, true"
  })
  void aRuleIgnoresTheKindOfSlashAndOnWindowsCase(Environment.Os os, String path, boolean allowed)
      throws ConfigException {
    ObjectNode rules = Json.object();
    rules.withObject("/permission/edit").put("C:\\Work\\secrets\\*", "deny");
    world.configure(rules);
    Environment environment = new Environment(world.variables, world.project, os);
    ProjectConfig config = new ConfigFiles(environment, new Secrets(), world.project, true).load();

    assertThat(
            Permissions.of(config)
                .approverFor(Caller.unattended("s"))
                .approve("edit", List.of(path)))
        .isCompletedWithValue(allowed);
  }

  @Test
  void aPolicyDeniesAToolWhateverTheRulesAndTheProjectSay() {
    inProject(
        "{'permission': 'allow', 'policies': [{'action': 'tool.use', 'resource': '*', 'effect': 'allow'}]}");
    Agent agent =
        start(
                "{'experimental': {'policies': [{'action': 'tool.use', 'resource': 'a_e*:*', 'effect': 'deny'}]},"
                    + " 'policies': [{'action': 'tool.use', 'resource': 'a_env:*', 'effect': 'allow'}]}")
            .agent();

    assertThat(agent.toolNames()).contains("a_env", "a_pid").doesNotContain("a_echo");
    assertThat(agent.failure("a_echo", "tag", "denied")).contains("a_e*:*", "opencode.json:");
    assertThat(server.runsOf("denied")).isZero();
  }

  @ParameterizedTest
  @CsvSource({"mcp.use, a", "integration.use, mcp:*"})
  void aServerThatAPolicyDeniesIsNeverStarted(String action, String resource) {
    RunningHost host =
        start(
            "{'policies': [{'action': '%s', 'resource': '%s', 'effect': 'deny'}]}"
                .formatted(action, resource));

    host.command("a", "connect");

    assertThat(host.awaitState("a", "disabled").path("error").asText()).contains("policy at");
    assertThat(host.agent().tools()).isEmpty();
    assertThat(server.events("initialize")).isEmpty();
  }

  @Test
  void aPluginThatAPolicyDeniesIsNeverLoaded() {
    world.write("plugins/kept.jar", "not a jar");
    world.write("plugins/denied.jar", "not a jar");
    RunningHost host =
        start(
            "{'plugin': ['@acme/denied@1.0.0'], 'policies': ["
                + "{'action': 'plugin.use', 'resource': '@acme/denied', 'effect': 'deny'},"
                + "{'action': 'plugin.use', 'resource': '*/plugins/denied.*', 'effect': 'deny'}]}");

    assertThat(host.api("/api/plugin?wait=true").path("data"))
        .extracting(plugin -> plugin.path("id").asText())
        .containsExactly("kept");
  }

  private void inProject(String config) {
    TestFiles.write(world.project.resolve("opencode.json"), TestFiles.json(config).toString());
  }

  private RunningHost start(String rules) {
    world.configure(World.configOf(server).<ObjectNode>setAll(TestFiles.json(rules)));
    return world.start();
  }
}
