package dev.pluginhost.serve.http;

import java.net.InetAddress;

/**
 * How the host listens.
 *
 * @param port 0 for any free one
 * @param requiresToken false only for a host that no other machine can reach
 * @param advertised whether local clients are told of this host
 */
public record HttpOptions(
    InetAddress address,
    int port,
    AccessToken token,
    boolean requiresToken,
    boolean advertised,
    Tls tls) {
  public static final int DEFAULT_PORT = 4747;

  public HttpOptions {
    if (!requiresToken && (!address.isLoopbackAddress() || tls instanceof Tls.ByProxy)) {
      throw new IllegalArgumentException("--no-auth is accepted on loopback only");
    }
  }

  public HttpOptions(
      InetAddress address, int port, AccessToken token, boolean requiresToken, boolean advertised) {
    this(address, port, token, requiresToken, advertised, Tls.NONE);
  }

  public HttpOptions with(Tls other) {
    return new HttpOptions(address, port, token, requiresToken, advertised, other);
  }

  /** Whether only this machine reaches the host, and so under no name but its own. */
  boolean isPrivate() {
    return address.isLoopbackAddress() && !(tls instanceof Tls.ByProxy);
  }
}
