package dev.pluginhost.runtime.binding;

import static dev.pluginhost.runtime.binding.Exposed.Mode.ASYNC;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** A socket. At most one read and one write are under way at a time. */
final class Connection implements Binding, AutoCloseable {
  private final Resources resources;
  private final ByteBuffer received = ByteBuffer.allocate(64 * 1024);
  private volatile @Nullable SocketChannel channel;
  private volatile @Nullable SSLSocket secured;
  private volatile boolean closed;

  Connection(@Nullable SocketChannel accepted, Resources resources) {
    this.channel = accepted;
    this.resources = resources;
  }

  /** Tries each of the host's addresses in turn. */
  @Exposed(ASYNC)
  void connect(@Nullable String host, int port, @Nullable String path) throws IOException {
    if (path != null) {
      attempt(SocketChannel.open(StandardProtocolFamily.UNIX), UnixDomainSocketAddress.of(path));
      return;
    }
    IOException failure = null;
    for (InetAddress address : InetAddress.getAllByName(host)) {
      try {
        attempt(SocketChannel.open(), new InetSocketAddress(address, port));
        channel().setOption(StandardSocketOptions.TCP_NODELAY, true);
        return;
      } catch (IOException e) {
        failure = requireNonNullElse(failure, e);
      }
    }
    throw requireNonNull(failure);
  }

  /** Shakes hands as a TLS client. The authorities, in PEM form, replace the JDK's. */
  @Exposed(ASYNC)
  void secure(String serverName, boolean verify, @Nullable String authorities)
      throws IOException, GeneralSecurityException {
    secured = Tls.handshake(channel().socket(), serverName, verify, authorities);
  }

  @Exposed(ASYNC)
  byte @Nullable [] read() throws IOException {
    SSLSocket tls = secured;
    if (tls != null) {
      return Bytes.readChunk(tls.getInputStream());
    }
    int count = channel().read(received.clear());
    return count < 0 ? null : Arrays.copyOf(received.array(), count);
  }

  @Exposed(ASYNC)
  void write(byte[] bytes) throws IOException {
    SSLSocket tls = secured;
    if (tls != null) {
      tls.getOutputStream().write(bytes);
      return;
    }
    for (ByteBuffer buffer = ByteBuffer.wrap(bytes); buffer.hasRemaining(); ) {
      channel().write(buffer);
    }
  }

  @Exposed(ASYNC)
  void shutdown() throws IOException {
    SSLSocket tls = secured;
    if (tls != null) {
      tls.shutdownOutput();
    } else {
      channel().shutdownOutput();
    }
  }

  @Exposed
  SocketBinding.@Nullable End local() throws IOException {
    return SocketBinding.End.of(channel().getLocalAddress());
  }

  @Exposed
  SocketBinding.@Nullable End remote() throws IOException {
    return SocketBinding.End.of(channel().getRemoteAddress());
  }

  @Exposed
  @Override
  public void close() throws IOException {
    closed = true;
    resources.forget(this);
    SocketChannel current = channel;
    if (current != null) {
      current.close();
    }
  }

  private void attempt(SocketChannel opened, SocketAddress address) throws IOException {
    channel = opened;
    if (closed) {
      opened.close();
    }
    // A channel that fails to connect closes itself.
    opened.connect(address);
  }

  private SocketChannel channel() throws ClosedChannelException {
    SocketChannel current = channel;
    if (current == null) {
      throw new ClosedChannelException();
    }
    return current;
  }
}
