package dev.pluginhost.runtime.binding;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.net.UnknownHostException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** TCP and Unix domain sockets. An address is a host and a port, unless a path is given. */
final class SocketBinding implements Binding {
  private static final int BACKLOG = 511;

  /** One end of a TCP connection. */
  record End(String address, String family, int port) {
    static @Nullable End of(@Nullable SocketAddress address) {
      if (!(address instanceof InetSocketAddress inet)) {
        return null;
      }
      String text = Addresses.format(inet.getAddress());
      return new End(text, text.contains(":") ? "IPv6" : "IPv4", inet.getPort());
    }
  }

  private final Resources resources;

  SocketBinding(Resources resources) {
    this.resources = resources;
  }

  @Exposed(Exposed.Mode.ASYNC)
  List<String> lookup(String host) throws UnknownHostException {
    return Arrays.stream(InetAddress.getAllByName(host)).map(Addresses::format).toList();
  }

  @Exposed
  Connection open() {
    return resources.add(new Connection(null, resources));
  }

  /** Without a host, listens on every interface. */
  @Exposed
  Listener listen(@Nullable String host, int port, @Nullable String path) throws IOException {
    SocketAddress address;
    if (path != null) {
      address = UnixDomainSocketAddress.of(path);
    } else {
      address = host == null ? new InetSocketAddress(port) : new InetSocketAddress(host, port);
    }
    ServerSocketChannel channel;
    if (path != null || "0.0.0.0".equals(host)) {
      channel =
          ServerSocketChannel.open(
              path != null ? StandardProtocolFamily.UNIX : StandardProtocolFamily.INET);
    } else {
      channel = ServerSocketChannel.open();
    }
    try {
      return resources.add(new Listener(channel.bind(address, BACKLOG), address));
    } catch (IOException | RuntimeException e) {
      channel.close();
      throw e;
    }
  }

  final class Listener implements Binding, AutoCloseable {
    private final ServerSocketChannel channel;
    private final SocketAddress address;
    private final Object accepting = new Object();

    Listener(ServerSocketChannel channel, SocketAddress address) {
      this.channel = channel;
      this.address = address;
    }

    /** The next connection, or null once the listener is closed. */
    @Exposed(Exposed.Mode.ASYNC)
    @Nullable Connection accept() throws IOException {
      try {
        SocketChannel accepted;
        synchronized (accepting) {
          accepted = channel.accept();
        }
        return resources.add(new Connection(accepted, resources));
      } catch (ClosedChannelException e) {
        return null;
      }
    }

    @Exposed
    @Nullable End local() throws IOException {
      return End.of(channel.getLocalAddress());
    }

    @Exposed
    @Override
    public void close() throws IOException {
      resources.forget(this);
      channel.close();
      // The system keeps listening until the thread that waited for a connection has woken.
      synchronized (accepting) {
        if (address instanceof UnixDomainSocketAddress unix) {
          Files.deleteIfExists(unix.getPath());
        }
      }
    }
  }
}
