package dev.pluginhost.serve.http;

import dev.pluginhost.base.masking.MaskedLogger;
import java.util.Comparator;
import java.util.List;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.IdleTimeout;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.slf4j.Logger;

/**
 * Keeps to {@code maxSockets} by closing idle sockets. Jetty's own limit stops accepting, so that
 * one client which leaks sockets would lock out all others.
 */
final class BoundedConnector extends ServerConnector {
  private static final Logger log = MaskedLogger.of(BoundedConnector.class);

  private final int limit;
  private boolean refusing;

  BoundedConnector(Server jetty, ConnectionFactory http, int limit) {
    super(jetty, 1, 1, http);
    this.limit = limit;
  }

  @Override
  protected void onEndPointOpened(EndPoint newcomer) {
    super.onEndPointOpened(newcomer);
    if (getConnectedEndPoints().size() > limit) {
      makeRoomFor(newcomer);
    }
  }

  private synchronized void makeRoomFor(EndPoint newcomer) {
    // Jetty goes on listing a closed socket for a moment.
    List<EndPoint> open = getConnectedEndPoints().stream().filter(EndPoint::isOpen).toList();
    if (open.size() <= limit) {
      return;
    }
    EndPoint closing =
        open.stream()
            .filter(BoundedConnector::awaitsRequest)
            .max(Comparator.comparingLong(socket -> ((IdleTimeout) socket).getIdleFor()))
            .orElse(newcomer);
    if (closing.equals(newcomer) && !refusing) {
      log.warn("New sockets are refused: {} are at work, which is the limit maxSockets", limit);
    }
    refusing = closing.equals(newcomer);
    closing.close();
  }

  /** Jetty does not read while it answers. {@link Frames} always do, and have no idle timeout. */
  private static boolean awaitsRequest(EndPoint socket) {
    return socket.isFillInterested() && socket.getIdleTimeout() > 0;
  }
}
