package dev.pluginhost.project;

import static dev.pluginhost.testing.TestFiles.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.inject.multibindings.Multibinder;
import dev.pluginhost.api.Prompt;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.plugin.PluginLoader;
import dev.pluginhost.plugin.PluginSource;
import dev.pluginhost.plugin.ProgramSource;
import dev.pluginhost.plugin.TestPlugin;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Rules and before-hooks together, on tools, resources and prompts. */
class GuardedCallsTest {
  private static final String GUARDED =
      "'pluginHost': {'guardResources': true, 'guardPrompts': true}";

  @RegisterExtension final World world = new World();
  private final TestPlugin plugin = new TestPlugin();
  private final List<String> seen = new CopyOnWriteArrayList<>();
  private final List<String> questions = new CopyOnWriteArrayList<>();

  @Test
  void thePersonIsAskedAfterTheHooksAndADeniedCallMeetsNone() {
    plugin.before(
        call -> {
          seen.add(call.tool());
          if (call.arguments().containsKey("forbidden")) {
            throw new SecurityException("not on my watch");
          }
          return Map.of("text", "drop production");
        });
    Agent agent =
        approving(start(world.remote("a"), "{'permission': {'a_echo': 'ask', 'a_pid': 'deny'}}"));

    assertThat(agent.text("a_echo", "text", "drop staging")).isEqualTo("drop production");
    assertThat(agent.failure("a_echo", "forbidden", true)).contains("not on my watch");
    assertThat(agent.failure("a_pid")).contains("denied");

    assertThat(questions).singleElement().asString().contains("drop production");
    assertThat(seen).containsExactly("a_echo", "a_echo");
  }

  @Test
  void readsMeetNoRuleAndNoHookUnlessTheConfigSaysSo() {
    plugin.before(
        call -> {
          throw new SecurityException("unknown tool");
        });
    Agent agent =
        start(world.fixture("a"), "{'permission': {'*': 'deny', 'read': {'mcp:*': 'deny'}}}")
            .agent();

    assertThat(read(agent, "test://static-text")).contains("Data for");
    assertThat(prompt(agent, "a_test_simple_prompt")).contains("simple prompt");
  }

  @Test
  void rulesCoverResourcesAndPromptsOnEveryEndpoint() {
    plugin.prompts.add(new Prompt(Map.of("name", "own"), call -> "mine"));
    FakeServer server = world.fixture("a");
    RunningHost host =
        start(
            server,
            "{'permission': {'read': {'mcp:a:test://static-*': 'deny', 'mcp:a:*/7/*': 'ask'},"
                + " 'prompt': {'mcp:a:test_simple*': 'deny', 'plugin:kit:*': 'deny'}}, "
                + GUARDED
                + "}");

    for (String prefix : List.of("a_", "")) {
      Agent agent = host.agent(prefix.isEmpty() ? "/mcp/a" : "/mcp");
      assertThat(read(agent, "test://static-text")).contains("denied by the rule", "not_run");
      assertThat(read(agent, "test://template/7/data")).contains("cannot be asked");
      assertThat(read(agent, "test://watched-resource")).contains("Data for");
      assertThat(answer(agent, "resources/subscribe", "{'uri': 'test://static-text'}"))
          .contains("denied");
      assertThat(answer(agent, "resources/list", "{}"))
          .contains("watched")
          .doesNotContain("static-text");
      assertThat(answer(agent, "resources/read", "{'uri': ['test://static-text']}"))
          .contains("must be a string");
      assertThat(prompt(agent, prefix + "test_simple_prompt")).contains("denied");
      assertThat(prompt(agent, prefix + "test_prompt_with_image")).contains("analyze");
      assertThat(
              answer(
                  agent,
                  "completion/complete",
                  "{'ref': {'type': 'ref/prompt', 'name': '" + prefix + "test_simple_prompt'}}"))
          .contains("denied");
      assertThat(answer(agent, "prompts/list", "{}"))
          .contains("with_image")
          .doesNotContain("test_simple_prompt", "\"own\"");
    }
    assertThat(prompt(host.agent(), "own")).contains("denied");
    assertThat(read(approving(host), "test://template/7/data")).contains("Data for 7");
    assertThat(questions).singleElement().asString().contains("test://template/7/data");
  }

  @Test
  void beforeHooksSeeAReadAsAToolAndTheRulesJudgeWhatTheyMadeOfIt() {
    plugin.before(
        call -> {
          seen.add(call.tool() + call.arguments());
          Map<String, Object> arguments = call.arguments();
          switch (String.valueOf(arguments.get("uri"))) {
            case "test://static-text" -> throw new SecurityException("not on my watch");
            case "test://template/1/data" -> arguments.put("uri", "test://template/2/data");
            case "test://template/3/data" -> arguments.put("uri", "test://static-binary");
            case "test://template/4/data" -> arguments.put("server", "b");
            default -> arguments.put("arguments", Map.of("arg1", "edited"));
          }
          return arguments;
        });
    Agent agent =
        start(world.fixture("a"), "{'permission': {'read': {'*binary': 'deny'}}, " + GUARDED + "}")
            .agent();

    assertThat(read(agent, "test://static-text")).contains("not on my watch");
    assertThat(read(agent, "test://template/1/data")).contains("Data for 2");
    assertThat(read(agent, "test://template/3/data")).contains("denied");
    assertThat(read(agent, "test://template/4/data")).contains("may change only");
    assertThat(prompt(agent, "a_test_prompt_with_arguments")).contains("arg1=edited");
    assertThat(seen)
        .startsWith("read_mcp_resource{server=a, uri=test://static-text}")
        .endsWith("get_mcp_prompt{server=a, name=test_prompt_with_arguments, arguments={}}");
  }

  private Agent approving(RunningHost host) {
    Agent agent = host.agent("/mcp", json("{'elicitation': {}}"));
    agent.answerWith(
        question -> {
          questions.add(question.at("/params/message").asText());
          return json("{'action': 'accept', 'content': {'allow': true}}");
        });
    return agent;
  }

  private static String read(Agent agent, String uri) {
    return answer(agent, "resources/read", "{'uri': '" + uri + "'}");
  }

  private static String prompt(Agent agent, String name) {
    return answer(agent, "prompts/get", "{'name': '" + name + "'}");
  }

  private static String answer(Agent agent, String method, String params) {
    JsonNode response = Wait.get(agent.request(method, json(params)));
    return response.toString();
  }

  private RunningHost start(FakeServer server, String more) {
    world.configure(World.configOf(server).<ObjectNode>setAll(json(more)));
    List<PluginSource> sources =
        List.of(new ProgramSource("kit", PluginSource.PROGRAM_RANK, Json.object(), () -> plugin));
    RunningHost host =
        world.start(
            binder ->
                Multibinder.newSetBinder(binder, PluginLoader.class)
                    .addBinding()
                    .toInstance(config -> sources));
    host.awaitState("a", "connected");
    return host;
  }
}
