package dev.pluginhost.cli.doctor;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.pluginhost.base.platform.Urls;
import dev.pluginhost.upstream.network.Network;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;

/** Many servers without TLS meet its hello with silence, so only a plain request shows them up. */
final class PlainPort {
  private static final int PATIENCE_MILLIS = 2000;
  private static final int HTTPS_PORT = 443;

  private PlainPort() {}

  /** Whether an https URL leads to a port that speaks plain HTTP. Its path is not sent. */
  static boolean isBehind(URI url, Network network) {
    if (!Urls.isSecure(url) || Urls.port(url) == HTTPS_PORT) {
      return false;
    }
    try (Socket socket = new Socket()) {
      if (network.proxyFor(url).isPresent()) {
        return false;
      }
      socket.connect(new InetSocketAddress(Urls.host(url), Urls.port(url)), PATIENCE_MILLIS);
      socket.setSoTimeout(PATIENCE_MILLIS);
      socket.getOutputStream().write("HEAD / HTTP/1.0\r\n\r\n".getBytes(US_ASCII));
      String status =
          new String(socket.getInputStream().readNBytes("HTTP/1.1 200".length()), US_ASCII);
      // With 400, nginx and others refuse plain text on a port that does serve TLS.
      return status.startsWith("HTTP/") && !status.endsWith("400");
    } catch (IOException noPlainAnswer) {
      return false;
    }
  }
}
