package dev.pluginhost.runtime.binding;

import com.google.common.base.Suppliers;
import java.net.http.HttpClient;
import java.util.function.Supplier;

/** The JDK's WebSocket client. */
final class WebSocketBinding implements Binding {
  /** Shared by all realms, because a client cannot be closed before JDK 21. */
  private static final Supplier<HttpClient> CLIENT =
      Suppliers.memoize(() -> HttpClient.newBuilder().sslContext(TrustedRoots.byDefault()).build());

  private final Resources resources;

  WebSocketBinding(Resources resources) {
    this.resources = resources;
  }

  @Exposed
  WebSocketSession open() {
    return resources.add(new WebSocketSession(resources));
  }

  /** The first call is slow, so it is made off the realm's thread. */
  static HttpClient client() {
    return CLIENT.get();
  }
}
