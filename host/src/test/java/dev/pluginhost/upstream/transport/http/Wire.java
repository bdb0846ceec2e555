package dev.pluginhost.upstream.transport.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.api.transport.CloseReason;
import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.api.transport.SendOutcome;
import dev.pluginhost.api.transport.Transport;
import dev.pluginhost.api.transport.TransportListener;
import dev.pluginhost.base.concurrent.Lifecycle;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.config.NetworkVariables;
import dev.pluginhost.testing.FakeScheduler;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import dev.pluginhost.upstream.network.WebClients;
import dev.pluginhost.upstream.oauth.Authorizer;
import dev.pluginhost.upstream.oauth.Logins;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** One connection of the built-in HTTP transport, on a fake clock, and all that it has reported. */
final class Wire implements TransportListener, AutoCloseable {
  final FakeScheduler clock = new FakeScheduler();
  final List<JsonNode> messages = new CopyOnWriteArrayList<>();
  final List<String> causes = new CopyOnWriteArrayList<>();
  final CompletableFuture<CloseReason> closed = new CompletableFuture<>();
  final Transport transport;
  private final Lifecycle lifecycle = new Lifecycle();

  Wire(World world, String url) {
    this(world, url, new WebClients(world.closeLater(new Lifecycle())));
  }

  Wire(World world, String url, WebClients web) {
    Authorizer authorizer =
        new Authorizer(
            new Logins(world.environment()), web, clock, Runnable::run, new Secrets(), lifecycle);
    HttpTransportProvider provider = new HttpTransportProvider(web, authorizer, clock, lifecycle);
    Endpoint endpoint =
        new Endpoint.Remote(
            URI.create(url),
            Map.of(),
            world.project,
            "a",
            Optional.empty(),
            NetworkVariables.in(world.environment()));
    transport = TestFiles.unchecked(() -> provider.open(endpoint, this));
    world.closeLater(this);
  }

  CompletableFuture<SendOutcome> start(ObjectNode message) {
    return transport.send(Json.bytes(message));
  }

  SendOutcome send(ObjectNode message) {
    return Wait.get(start(message));
  }

  @Override
  public void onMessage(byte[] message) {
    messages.add(TestFiles.unchecked(() -> Json.parse(message)));
  }

  @Override
  public void onMessageDuring(byte[] request, byte[] message) {
    causes.add(new String(request, UTF_8));
    onMessage(message);
  }

  @Override
  public void onDiagnostic(String line) {}

  @Override
  public void onClosed(CloseReason reason) {
    closed.complete(reason);
  }

  @Override
  public void close() {
    transport.close();
    lifecycle.close();
  }
}
