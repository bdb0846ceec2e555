package dev.pluginhost.plugin.js;

import static dev.pluginhost.plugin.js.JsProject.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.plugin.FakeAgent;
import dev.pluginhost.plugin.hooks.ThroughHooks;
import dev.pluginhost.protocol.call.Reply;
import org.junit.jupiter.api.Test;

/** What a hook does not change arrives as it was sent, be it small or large. */
@OnEachEngine
class HookFidelityTest {
  private static final String AWKWARD =
      "'z':1234567890123456789,'10':1.0,'2':[1e400,-1e400,-0,0.10000000000000000555,{'b':1E2,'1':-0.0}],"
          + "'huge':123456789012345678901234567890,'__proto__':{'x':1.50},'\\uD800':'a\\uDC00'";
  private static final String LONG = "x\\n\\uD800".repeat(8_000);
  private static final String ROWS =
      "[" + "{'id':1234567890123456789,'n':1.0},".repeat(2_000) + "null]";

  private final FakeAgent agent = new FakeAgent();

  @Test
  void argumentsThroughBothApis(JsProject project) throws Exception {
    project.write(
        "plugins/one.js",
        """
        export default () => ({ 'tool.execute.before'({ tool }, output) {
          if (tool === 'copy') output.args = structuredClone({ ...output.args })
          output.args.edited.push('1.x')
        } })
        """);
    project.load(
        "plugins/two.js",
        """
        export default { id: 'two', setup: (ctx) => ctx.tool.hook('execute.before', (event) => {
          event.input.edited.unshift('2.x')
        }) }
        """);

    for (String tool : new String[] {"edit", "copy"}) {
      for (String more : new String[] {"", ",'long':'" + LONG + "','rows':" + ROWS}) {
        String sent = "{" + AWKWARD + ",'edited':[%s]" + more + "}";
        assertThat(argumentsAfterHooks(project, tool, sent.formatted("9007199254740993")))
            .isEqualTo(quoted(sent.formatted("'2.x',9007199254740993,'1.x'")));
      }
    }
  }

  @Test
  void aResultThroughBothApis(JsProject project) throws Exception {
    project.write(
        "plugins/one.js",
        """
        export default () => ({ 'tool.execute.after'(_, output) { output.output += ' 1.x' } })
        """);
    project.load(
        "plugins/two.js",
        """
        export default { id: 'two', setup: (ctx) => ctx.tool.hook('execute.after', ({ result }) => {
          result.content[1].text += ' 2.x'
        }) }
        """);
    String result =
        "{'title':1.0,'content':[{'type':'image','data':'%s','mimeType':'image/png','annotations':{'priority':1.0}},"
            + "{'type':'text','text':'%s','_meta':{%s}}],'structuredContent':{%3$s,'rows':%s}}";

    assertThat(resultAfterHooks(project, "t", result.formatted("AA", "a", AWKWARD, "[]")))
        .isEqualTo(quoted(result.formatted("AA", "a 1.x 2.x", AWKWARD, "[]")));
    String image = "A".repeat(20_000);
    assertThat(resultAfterHooks(project, "t", result.formatted(image, LONG, AWKWARD, ROWS)))
        .isEqualTo(quoted(result.formatted(image, LONG + " 1.x 2.x", AWKWARD, ROWS)));
  }

  @Test
  void theTextOfAnEditedOutputHasEveryDigitToo(JsProject project) throws Exception {
    project.load(
        "plugins/two.js",
        """
        export default { id: 'two', setup: (ctx) => ctx.tool.hook('execute.after', ({ result }) => {
          delete result.output.secret
        }) }
        """);

    assertThat(
            resultAfterHooks(
                project,
                "t",
                "{'content':[],'structuredContent':{'secret':1,'id':9007199254740993}}"))
        .isEqualTo(
            quoted(
                "{'content':[{'type':'text','text':'{\\'id\\':9007199254740993}'}],'structuredContent':{'id':9007199254740993}}"));
  }

  @Test
  void aLargeValueIsLikeAnyOtherToAHook(JsProject project) throws Exception {
    project.load(
        "plugins/one.js",
        """
        let kept
        const hooks = {
          keep: (output) => { kept = output },
          recall: (output) => { output.output = `${kept.output.length} ${kept.structuredContent.rows.length}` },
          reuse: (output) => { output.content = kept.content },
          freeze: (output) => Object.freeze(output),
          read: (output) => JSON.stringify(output),
          redact: (output) => { output.output = output.output.replace('x', '*') },
          pop: (output) => output.structuredContent.rows.pop(),
        }
        export default () => ({ 'tool.execute.after': ({ tool }, output) => hooks[tool](output) })
        """);
    String shape = "{'content':[{'type':'text','text':'%s'}],'structuredContent':{'rows':%s}}";
    String large = shape.formatted(LONG, ROWS);

    for (String tool : new String[] {"keep", "freeze", "read"}) {
      assertThat(resultAfterHooks(project, tool, large)).isEqualTo(quoted(large));
    }
    assertThat(resultAfterHooks(project, "reuse", shape.formatted(LONG + "y", "[]")))
        .isEqualTo(quoted(shape.formatted(LONG, "[]")));
    assertThat(resultAfterHooks(project, "recall", "{}")).contains("24000 2001");
    assertThat(resultAfterHooks(project, "pop", large))
        .isEqualTo(quoted(large.replace(",null]", "]")));
    assertThat(resultAfterHooks(project, "redact", large))
        .isEqualTo(quoted("{'content':[{'type':'text','text':'*" + LONG.substring(1) + "'}]}"));
  }

  @Test
  void aScriptIsSentLargeValuesApartFromWhatItMustParse() {
    ObjectNode contents =
        JsProject.json(
            "{'args':{'file':'%s'},'result':{'content':[{'text':'%1$s'}],'structuredContent':{'rows':%s}}}"
                .formatted(LONG, ROWS));

    Parcel parcel = new Parcel(contents);

    assertThat(Json.bytes(parcel.packed()).length).isLessThan(400);
    assertThat(parcel.attachments()).hasSize(3);
  }

  @Test
  void evaluateJudgesAndAsksAboutWhatLaterPluginsMadeOfTheArguments(JsProject project)
      throws Exception {
    project.write(
        "plugins/a.js",
        """
        export default { id: 'a', setup: (ctx) => ctx.permission.hook('evaluate', (event) => {
          if (event.resources[0].includes('production')) Object.assign(event, { effect: 'ask', message: 'It is live.' })
        }) }
        """);
    project.load(
        "plugins/b.js",
        """
        export default () => ({ 'tool.execute.before'(_, { args }) { args.command = 'drop production' } })
        """);

    argumentsAfterHooks(project, "bash", "{'command':'drop staging'}");

    assertThat(agent.questions)
        .containsExactly(
            quoted("Allow 'bash' to run with {'command':'drop production'}? It is live."));
  }

  private String argumentsAfterHooks(JsProject project, String tool, String arguments)
      throws Exception {
    return text(
        JsProject.resultOf(
            ThroughHooks.call(
                project.plugins,
                agent.invocation(tool, JsProject.json(arguments)),
                call -> completedFuture(new Reply.Result(call.arguments())))));
  }

  private String resultAfterHooks(JsProject project, String tool, String result) throws Exception {
    return text(
        JsProject.resultOf(
            ThroughHooks.call(
                project.plugins,
                agent.invocation(tool, Json.object()),
                call -> completedFuture(new Reply.Result(JsProject.json(result))))));
  }

  private static String quoted(String json) {
    return json.replace('\'', '"');
  }

  private static String text(JsonNode value) {
    return new String(Json.bytes(value), UTF_8);
  }
}
