package dev.pluginhost.plugin;

import static dev.pluginhost.plugin.PluginWorld.await;
import static dev.pluginhost.plugin.PluginWorld.get;
import static dev.pluginhost.plugin.PluginWorld.text;
import static dev.pluginhost.plugin.TestPlugin.answering;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pluginhost.api.ToolResult;
import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.api.transport.SendOutcome;
import dev.pluginhost.api.transport.Transport;
import dev.pluginhost.api.transport.TransportListener;
import dev.pluginhost.api.transport.TransportProvider;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.FileStamp;
import dev.pluginhost.plugin.PluginStatus.State;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.testkit.RecordingListener;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ReloadTest {
  @RegisterExtension final PluginWorld world = new PluginWorld();

  @Test
  void followsAnAddAnEditAndADelete() throws IOException {
    world.load();
    TestPlugin first = answering("live", "one");
    TestPlugin second = answering("live", "two");

    world.put("a", () -> first);
    world.eventually(() -> assertThat(world.call("live")).isEqualTo("one"));
    Path file = world.put("a", () -> second);
    world.eventually(() -> assertThat(world.call("live")).isEqualTo("two"));
    get(first.closed);
    Files.delete(file);

    world.eventually(() -> assertThat(world.toolNames()).isEmpty());
    get(second.closed);
  }

  @Test
  void theOldVersionServesUntilTheNewHasStartedAndClosesAfterItsLastCall() throws IOException {
    CompletableFuture<ToolResult> slowAnswer = new CompletableFuture<>();
    CompletableFuture<Void> slowBegan = new CompletableFuture<>();
    TestPlugin old =
        answering("live", "one")
            .tool(
                "slow",
                call -> {
                  slowBegan.complete(null);
                  return slowAnswer.get();
                });
    world.put("a", () -> old);
    world.load();
    CompletableFuture<Reply> slow = world.start("slow", Json.object());
    get(slowBegan);

    CompletableFuture<Void> gate = new CompletableFuture<>();
    TestPlugin next = answering("live", "two").startingAfter(gate);
    world.put("a", () -> next);
    world.eventually(() -> assertThat(next.context).isDone());
    assertThat(world.call("live")).isEqualTo("one");
    gate.complete(null);
    await(() -> assertThat(world.call("live")).isEqualTo("two"));

    assertThat(old.closed).isNotDone();
    slowAnswer.complete(ToolResult.text("late"));
    assertThat(text(slow)).isEqualTo("late");
    get(old.closed);
  }

  @Test
  void aBrokenEditLeavesTheWorkingVersionInService() throws IOException {
    world.put("a", () -> answering("live", "one"));
    world.load();

    world.put("a", () -> new TestPlugin().failing("syntax"));

    world.eventually(() -> assertThat(world.status("a").error()).contains("syntax"));
    assertThat(world.status("a").state()).isEqualTo(State.ACTIVE);
    assertThat(world.call("live")).isEqualTo("one");
    world.put("a", () -> answering("live", "mended"));
    world.eventually(() -> assertThat(world.call("live")).isEqualTo("mended"));
    assertThat(world.status("a").error()).isEmpty();
  }

  @Test
  void aPluginThatMovesStaysInServiceUntilItHasLoadedThere() throws IOException {
    TestPlugin old = answering("live", "one");
    CompletableFuture<Void> gate = new CompletableFuture<>();
    TestPlugin next = answering("live", "two").startingAfter(gate);
    Path file = world.put("global", "a", () -> old);
    world.load();

    Files.delete(file);
    world.put("project", "a", () -> next);
    world.eventually(() -> assertThat(next.context).isDone());

    assertThat(world.call("live")).isEqualTo("one");
    gate.complete(null);
    get(old.closed);
    assertThat(world.call("live")).isEqualTo("two");
  }

  @Test
  void anEditReplacesALoadThatHangs() throws IOException {
    TestPlugin hanging = new TestPlugin().startingAfter(new CompletableFuture<>());
    world.put("a", () -> hanging);
    ProjectPlugins plugins = world.open();
    get(hanging.context);

    world.put("a", () -> answering("live", "two"));

    world.eventually(() -> assertThat(plugins.loaded()).isDone());
    assertThat(world.call("live")).isEqualTo("two");
    get(hanging.closed);
  }

  @Test
  void newOptionsReloadOnlyTheirPlugin() throws IOException {
    AtomicInteger loadsOfA = new AtomicInteger();
    AtomicInteger loadsOfB = new AtomicInteger();
    world.put("a", () -> answering("a", "load " + loadsOfA.incrementAndGet()));
    world.put("b", () -> answering("b", "load " + loadsOfB.incrementAndGet()));
    ProjectPlugins plugins = world.load();

    world.addEntry("global/plugins/a.fake", Json.object().put("level", 1));
    plugins.update(world.config());

    await(() -> assertThat(world.call("a")).isEqualTo("load 2"));
    assertThat(world.call("b")).isEqualTo("load 1");
  }

  @Test
  void anImportedFileReloadsItsPlugin() throws IOException {
    Path helper = world.write("helper.txt", "one".getBytes(UTF_8));
    world.put(
        "a",
        () -> {
          TestPlugin plugin = answering("live", Files.readString(helper));
          plugin.imports.put(helper, FileStamp.of(helper));
          return plugin;
        });
    world.load();

    world.write("helper.txt", "second".getBytes(UTF_8));

    world.eventually(() -> assertThat(world.call("live")).isEqualTo("second"));
  }

  @Test
  void aPluginThatRewritesItsImportDoesNotReloadForEver() throws IOException {
    Path state = world.write("state.txt", new byte[1]);
    AtomicInteger loads = new AtomicInteger();
    world.put(
        "a",
        () -> {
          TestPlugin plugin = answering("live", "load " + loads.incrementAndGet());
          plugin.imports.put(state, FileStamp.of(state));
          Files.write(state, new byte[1 + loads.get()]);
          return plugin;
        });
    world.load();
    world.eventually(() -> assertThat(world.call("live")).isEqualTo("load 3"));

    world.put("b", () -> answering("other", ""));

    world.eventually(() -> assertThat(world.toolNames()).contains("other"));
    assertThat(loads).hasValue(3);
  }

  @Test
  void aFaultyTransportIsContainedAndEndsItsConnectionsWhenReplaced() throws Exception {
    CompletableFuture<Void> transportClosed = new CompletableFuture<>();
    CompletableFuture<Void> unblocked = new CompletableFuture<Void>().orTimeout(60, SECONDS);
    TestPlugin old = new TestPlugin();
    old.transports.add(
        new TransportProvider() {
          @Override
          public Set<String> schemes() {
            return Set.of("x");
          }

          @Override
          public Transport open(Endpoint endpoint, TransportListener listener) {
            return new Transport() {
              @Override
              public CompletableFuture<SendOutcome> send(byte[] message) {
                unblocked.join();
                throw new NoSuchMethodError("broken");
              }

              @Override
              public void close() {
                transportClosed.complete(null);
              }
            };
          }
        });
    world.put("a", () -> old);
    TransportProvider provider = world.load().contributions().transports().get("x");
    Endpoint endpoint = new Endpoint.Remote(URI.create("x:y"), Map.of(), world.root());
    RecordingListener listener = new RecordingListener();
    Transport transport = provider.open(endpoint, listener);
    CompletableFuture<SendOutcome> blocked = transport.send(new byte[0]);
    assertThat(blocked).isNotDone();
    unblocked.complete(null);
    assertThat(get(blocked)).isInstanceOf(SendOutcome.MaybeSent.class);

    world.put("a", TestPlugin::new);

    world.eventually(() -> assertThat(old.closed).isDone());
    assertThat(transportClosed).isDone();
    assertThat(get(listener.closed()).message()).isEqualTo("the plugin a was replaced or removed");
    assertThat(get(transport.send(new byte[0]))).isInstanceOf(SendOutcome.NotSent.class);
    assertThatThrownBy(() -> provider.open(endpoint, listener)).isInstanceOf(IOException.class);
  }
}
