package dev.pluginhost.upstream.supervisor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.base.concurrent.Lifecycle;
import dev.pluginhost.base.platform.HostIdentity;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.config.Launch;
import dev.pluginhost.config.Protocol;
import dev.pluginhost.config.Settings;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.testing.FakeScheduler;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.upstream.connection.Connector;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;

/** Real supervisors and connections on a fake clock, over a {@link ScriptedServer}. */
final class Rig {
  final FakeScheduler clock = new FakeScheduler();
  final ScriptedServer far = new ScriptedServer();
  final Lifecycle lifecycle = new Lifecycle();
  final Secrets secrets = new Secrets();

  /** While this is set, blocking work waits in it. */
  List<Runnable> heldWork;

  final Supervisors supervisors =
      new Supervisors(
          new Connector(clock, this::execute, secrets, new HostIdentity()),
          clock,
          new Random(1),
          Settings.DEFAULTS,
          lifecycle);
  final ManagedServer server = supervisors.manage("a", Path.of(""), () -> {});

  static Launch launch(String name, String host, Settings settings) {
    return new Launch(
        name,
        new Endpoint.Remote(URI.create("test://" + host), Map.of(), Path.of("")),
        Protocol.LEGACY,
        settings,
        host,
        List.of());
  }

  ManagedServer.Plan plan(String name, String host, Settings settings) {
    return new ManagedServer.Plan.Run(launch(name, host, settings), far, true, true);
  }

  void start(Settings settings) {
    server.configure(plan("a", "first", settings));
  }

  CompletableFuture<Reply> call(String tag) {
    return call(tag, false);
  }

  CompletableFuture<Reply> call(String tag, boolean idempotent) {
    return server.request(
        "tools/call",
        TestFiles.json("{'name': 'one', 'arguments': {'tag': '" + tag + "'}}"),
        Caller.unattended("test"),
        idempotent);
  }

  ServerStatus status() {
    return server.snapshot().status();
  }

  ServerState state() {
    return status().state();
  }

  static String text(CompletableFuture<Reply> call) {
    assertThat(call).isDone();
    return call.join() instanceof Reply.Result result
        ? result.value().at("/content/0/text").asText()
        : ((Reply.Fault) call.join()).message();
  }

  private void execute(Runnable work) {
    if (heldWork == null) {
      work.run();
    } else {
      heldWork.add(work);
    }
  }
}
