package dev.pluginhost.upstream.transport.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.RemoteFakeServer;
import dev.pluginhost.upstream.transport.RecoveryContract;
import org.junit.jupiter.api.Test;

class SseRecoveryTest extends RecoveryContract {
  @Override
  protected FakeServer newServer(String name) {
    return world.legacySse(name);
  }

  @Test
  void anEndpointAtAnotherOriginIsRefused() {
    RemoteFakeServer other = world.legacySse("other");
    server.set("endpoint-origin", other.url().replace("/sse", ""));

    host.command("a", "restart");

    assertThat(host.status("a").path("error").asText()).contains("another origin");
    assertThat(other.events("POST")).isEmpty();
  }
}
