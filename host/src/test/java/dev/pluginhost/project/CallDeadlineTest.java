package dev.pluginhost.project;

import static dev.pluginhost.protocol.call.Undelivered.MAY_HAVE_RUN;
import static dev.pluginhost.protocol.call.Undelivered.NOT_RUN;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.inject.Guice;
import com.google.inject.Injector;
import com.google.inject.multibindings.Multibinder;
import com.google.inject.util.Modules;
import dev.pluginhost.api.Prompt;
import dev.pluginhost.api.ToolCall;
import dev.pluginhost.api.ToolResult;
import dev.pluginhost.base.concurrent.ConcurrentModule;
import dev.pluginhost.base.concurrent.Lifecycle;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.PlatformModule;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.config.ConfigModule;
import dev.pluginhost.plugin.PluginLoader;
import dev.pluginhost.plugin.PluginModule;
import dev.pluginhost.plugin.PluginSource;
import dev.pluginhost.plugin.ProgramSource;
import dev.pluginhost.plugin.TestPlugin;
import dev.pluginhost.plugin.hooks.HooksModule;
import dev.pluginhost.plugin.hooks.Verdict;
import dev.pluginhost.project.catalogue.CatalogueModule;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.protocol.call.Invocation;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.call.Undelivered;
import dev.pluginhost.testing.FakeScheduler;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import dev.pluginhost.upstream.connection.ConnectionModule;
import dev.pluginhost.upstream.process.ProcessModule;
import dev.pluginhost.upstream.supervisor.ServerState;
import dev.pluginhost.upstream.supervisor.SupervisorModule;
import dev.pluginhost.upstream.transport.TransportModule;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A whole project on the fake clock. Its server has 1000 ms for a call, and the project 2000. */
class CallDeadlineTest {
  @RegisterExtension final World world = new World();
  private final FakeScheduler clock = new FakeScheduler();
  private final FakeServer server = world.remote("a");
  private final TestPlugin plugin = new TestPlugin();
  private final CompletableFuture<ToolCall> stuck = new CompletableFuture<>();
  private final CompletableFuture<Reply> question = new CompletableFuture<>();
  private final CompletableFuture<Void> asked = new CompletableFuture<>();
  private Project project;

  @Test
  void theServersTimeoutEndsACallThatIsStuckInAHook() {
    plugin.before(this::hang);
    open("{}");
    CompletableFuture<Reply> reply = call("a_echo");
    Wait.get(stuck);

    assertExpiresAfter(1000, reply, NOT_RUN, "before-hook of the plugin kit", "1000 ms");
    assertThat(server.runsOf("it")).isZero();
  }

  @Test
  void theServerHasOnlyWhatTheHooksLeft() {
    plugin.before(call -> spend(600, call.arguments()));
    server.set("hold");
    open("{}");
    CompletableFuture<Reply> reply = call("a_hold");
    Wait.until(() -> server.runsOf("it") == 1);

    assertExpiresAfter(400, reply, MAY_HAVE_RUN, "MCP server", "timed out");
  }

  @Test
  void progressInAHookRestartsIt() {
    plugin.before(this::hang);
    open("{}");
    CompletableFuture<Reply> reply = call("a_echo");
    ToolCall inHook = Wait.get(stuck);
    clock.advanceMillis(900);

    inHook.progress("still checking");

    assertExpiresAfter(1000, reply, NOT_RUN, "plugin kit");
  }

  @Test
  void aQuestionThatNobodyAnswersIsWithdrawn() {
    plugin.before(call -> spend(600, call.arguments()));
    open("{'permission': {'a_echo': 'ask'}}");
    CompletableFuture<Reply> reply = call("a_echo");
    Wait.get(asked);

    assertExpiresAfter(400, reply, NOT_RUN, "user's approval");
    Wait.until(question::isCancelled);
    assertThat(server.runsOf("it")).isZero();
  }

  @Test
  void theTimeThatThePersonTookToApproveIsGivenBack() {
    plugin.before(call -> spend(100, call.arguments()));
    server.set("hold");
    open("{'permission': {'a_hold': 'ask'}}");
    CompletableFuture<Reply> reply = call("a_hold");
    Wait.get(asked);

    clock.advanceMillis(850);
    question.complete(
        new Reply.Result(TestFiles.json("{'action': 'accept', 'content': {'allow': true}}")));
    Wait.until(() -> server.runsOf("it") == 1);

    assertExpiresAfter(900, reply, MAY_HAVE_RUN, "MCP server", "timed out");
  }

  @Test
  void aCallThatIsStuckInAnAfterHookHasRun() {
    plugin.before(call -> spend(600, call.arguments())).after((call, result) -> hang(call));
    open("{}");
    CompletableFuture<Reply> reply = call("a_echo");
    Wait.get(stuck);

    assertExpiresAfter(400, reply, MAY_HAVE_RUN, "has run", "plugin kit", "after-hook");
  }

  @Test
  void anAfterHookDoesNotHideWhereTheTimeWent() {
    plugin.after((call, result) -> hang(call));
    server.set("hold");
    open("{}");
    CompletableFuture<Reply> reply = call("a_hold");
    Wait.until(() -> server.runsOf("it") == 1);

    assertExpiresAfter(1000, reply, MAY_HAVE_RUN, "MCP server", "timed out");
  }

  @Test
  void anAfterHookThatRewritesAnErrorLeavesItsMarker() {
    plugin.after((call, result) -> ToolResult.error("redacted"));
    open("{}");

    Reply reply = Wait.get(call("a_drop"));

    assertThat(reply.toString()).contains("redacted");
    assertThat(Undelivered.in(reply)).contains(MAY_HAVE_RUN);
  }

  @Test
  void itCoversTheWaitForAPluginToLoad() {
    plugin.startingAfter(new CompletableFuture<>());
    start("{}");
    Wait.until(() -> isConnected() && !view().plugins().statuses().isEmpty());

    assertExpiresAfter(1000, call("a_echo"), NOT_RUN, "the plugin kit to load");
    assertExpiresAfter(2000, call("its_tool"), NOT_RUN, "the plugin kit to load");
  }

  @Test
  void aPluginsToolHasWhatTheHooksLeftOfTheProjectsTimeout() {
    plugin.before(call -> spend(600, call.arguments())).tool("slow", this::hang);
    open("{}");
    CompletableFuture<Reply> reply = call("slow");
    Wait.get(stuck);

    assertExpiresAfter(1400, reply, MAY_HAVE_RUN, "slow of the plugin kit", "2000 ms");
  }

  @Test
  void soHasAGuardedPrompt() {
    plugin.before(call -> spend(600, call.arguments()));
    plugin.prompts.add(new Prompt(Map.of("name", "slow"), this::hang));
    open("{'pluginHost': {'guardPrompts': true}}");
    CompletableFuture<Reply> reply = request("prompts/get", "{'name': 'slow'}");
    Wait.get(stuck);

    assertExpiresAfter(1400, reply, MAY_HAVE_RUN, "slow of the plugin kit");
    assertThat(Wait.get(reply)).isInstanceOf(Reply.Fault.class);
  }

  @Test
  void aGuardedReadHasItsServersTimeout() {
    plugin.before(this::hang);
    open("{'pluginHost': {'guardResources': true}}");
    CompletableFuture<Reply> reply =
        project.toolbox("a").request("resources/read", TestFiles.json("{'uri': 'x:y'}"), agent());
    Wait.get(stuck);

    assertExpiresAfter(1000, reply, NOT_RUN, "before-hook of the plugin kit");
  }

  @Test
  void theHooksAloneHaveTheTimeoutOfTheToolThatTheyAreAskedAbout() {
    plugin.before(this::hang);
    open("{}");
    Caller caller = new Arrival(project, agent()).forTool("a_echo", view());
    CompletableFuture<Verdict> verdict =
        view()
            .hooks()
            .check(
                new Invocation(
                    "a_echo", Json.object(), caller, view().permissions().approverFor(caller)));
    Wait.get(stuck);

    clock.advanceMillis(1000);

    assertThat(((Verdict.Block) Wait.get(verdict)).reason()).contains("plugin kit", "1000 ms");
  }

  private void assertExpiresAfter(
      long millis, CompletableFuture<Reply> reply, Undelivered outcome, String... words) {
    clock.advanceMillis(millis - 1);
    assertThat(reply).isNotDone();
    // A stage on another thread may set its timer only after the clock has moved.
    clock.advanceMillis(1);
    Wait.until(
        () -> {
          clock.advanceMillis(0);
          return reply.isDone();
        });
    assertThat(reply.join().toString()).contains(words);
    assertThat(Undelivered.in(reply.join())).contains(outcome);
  }

  @SuppressWarnings("TypeParameterUnusedInFormals") // It never returns.
  private <T> T hang(ToolCall call) throws InterruptedException, ExecutionException {
    stuck.complete(call);
    return new CompletableFuture<T>().get();
  }

  private <T> T spend(long millis, T value) {
    clock.advanceMillis(millis);
    return value;
  }

  private CompletableFuture<Reply> call(String tool) {
    ObjectNode params = TestFiles.json("{'arguments': {'tag': 'it'}}").put("name", tool);
    return project.toolbox().call(params, agent());
  }

  private CompletableFuture<Reply> request(String method, String params) {
    return project.toolbox().request(method, TestFiles.json(params), agent());
  }

  /** Its person never answers. */
  private Caller agent() {
    return new Caller() {
      @Override
      public String sessionId() {
        return "session";
      }

      @Override
      public void progress(ObjectNode params) {}

      @Override
      public boolean canElicit() {
        return true;
      }

      @Override
      public CompletableFuture<Reply> elicit(ObjectNode params) {
        asked.complete(null);
        return question;
      }
    };
  }

  private ProjectView view() {
    return Wait.get(project.view());
  }

  private boolean isConnected() {
    return view().server("a").status().state() == ServerState.CONNECTED;
  }

  private void open(String more) {
    start(more);
    Wait.get(view().plugins().loaded());
    Wait.until(this::isConnected);
  }

  private void start(String more) {
    ObjectNode config = World.configOf(server).setAll(TestFiles.json(more));
    config.withObject("/mcp/a/timeout").put("execution", 1000);
    config.withObject("/pluginHost").put("executionTimeout", 2000).put("drainTimeout", 0);
    world.configure(config);
    List<PluginSource> sources =
        List.of(new ProgramSource("kit", PluginSource.PROGRAM_RANK, Json.object(), () -> plugin));
    Lifecycle lifecycle = world.closeLater(new Lifecycle());
    Injector host =
        Guice.createInjector(
            Modules.override(new ConcurrentModule(lifecycle))
                .with(binder -> binder.bind(Scheduler.class).toInstance(clock)),
            new PlatformModule(world.environment(), new Secrets()),
            new ConfigModule(),
            new ProcessModule(),
            new TransportModule(),
            new ConnectionModule(),
            new SupervisorModule(),
            new CatalogueModule(),
            new PluginModule(),
            new HooksModule(),
            new ProjectModule(),
            binder ->
                Multibinder.newSetBinder(binder, PluginLoader.class)
                    .addBinding()
                    .toInstance(ignored -> sources));
    project = world.closeLater(host.getInstance(Projects.class)).own();
  }
}
