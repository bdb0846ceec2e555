package dev.pluginhost.base.platform;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import java.util.concurrent.ThreadLocalRandom;

/** What tells this running host from any other. */
public final class HostIdentity {
  public static final String NAME = "plugin-host";
  public static final String VERSION =
      requireNonNullElse(HostIdentity.class.getPackage().getImplementationVersion(), "unpackaged");

  /** The key in a handshake's {@code _meta} by which a host recognises itself as the client. */
  public static final String INSTANCE_KEY = "dev.pluginhost/instance";

  private final String instance = Long.toHexString(ThreadLocalRandom.current().nextLong());
  private volatile int port;

  /** The host as MCP names a client or a server. */
  public static ObjectNode info() {
    return Json.object().put("name", NAME).put("version", VERSION);
  }

  /** The same with this host's instance as build metadata, since some servers refuse a _meta. */
  public ObjectNode asClient() {
    return info().put("version", VERSION + "+" + instance);
  }

  /** Whether the params of a handshake are this host's own. */
  public boolean isClientIn(JsonNode params) {
    return params.path("_meta").path(INSTANCE_KEY).asText().equals(instance)
        || (params.has("clientInfo") && params.path("clientInfo").equals(asClient()));
  }

  public String instance() {
    return instance;
  }

  /** The port that the host listens on, or 0. */
  public int port() {
    return port;
  }

  public void listensOn(int port) {
    this.port = port;
  }
}
