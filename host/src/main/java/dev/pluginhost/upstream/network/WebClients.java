package dev.pluginhost.upstream.network;

import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.base.concurrent.Lifecycle;
import dev.pluginhost.base.platform.Environment;
import jakarta.inject.Inject;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One client for each set of proxies and certificates, since each OpenCode may bring its own. */
public final class WebClients {
  private final Lifecycle started = new Lifecycle();
  private final Map<Map<String, String>, WebClient> byVariables = new ConcurrentHashMap<>();

  @Inject
  public WebClients(Lifecycle lifecycle) {
    lifecycle.onClose(started);
  }

  public WebClient of(Endpoint.Remote server) {
    return byVariables.computeIfAbsent(
        server.network(),
        variables ->
            new WebClient(
                new Network(
                    new Environment(variables, server.directory(), Environment.Os.current())),
                started));
  }
}
