package dev.pluginhost.upstream.transport;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.testing.FakeMcp;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.TestFiles;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A {@link FakeMcp} as a daemon on a Unix domain socket. */
final class UnixFakeServer extends FakeServer {
  private final Path socket;
  private final FakeMcp mcp = new FakeMcp(folder, this::closeConnections);
  private final List<SocketChannel> connections = new CopyOnWriteArrayList<>();
  private ServerSocketChannel listening;
  private Thread acceptor;

  UnixFakeServer(Path root, String name) {
    super(root, name);
    socket = root.resolve(name + ".sock");
  }

  @Override
  public ObjectNode entry() {
    return Json.object().put("type", "remote").put("url", "unix://" + socket.toUri().getRawPath());
  }

  @Override
  public void comeUp() {
    ServerSocketChannel channel =
        TestFiles.unchecked(
            () ->
                ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                    .bind(UnixDomainSocketAddress.of(socket)));
    listening = channel;
    acceptor =
        start(
            () -> {
              while (channel.isOpen()) {
                SocketChannel connection = channel.accept();
                connections.add(connection);
                start(() -> serve(connection));
              }
            });
  }

  @Override
  public void goDown() {
    if (listening != null) {
      close(listening);
      Uninterruptibles.joinUninterruptibly(acceptor);
      TestFiles.delete(socket);
      listening = null;
    }
    closeConnections();
  }

  /** As a daemon does with connections that have been idle. It goes on listening. */
  void closeConnections() {
    connections.forEach(UnixFakeServer::close);
  }

  private void serve(SocketChannel connection) throws IOException {
    // On JDK 17 the two streams of one socket channel would wait for each other.
    WritableByteChannel writing =
        new WritableByteChannel() {
          @Override
          public int write(ByteBuffer bytes) throws IOException {
            return connection.write(bytes);
          }

          @Override
          public boolean isOpen() {
            return connection.isOpen();
          }

          @Override
          public void close() throws IOException {
            connection.close();
          }
        };
    mcp.serveLines(Channels.newInputStream(connection), Channels.newOutputStream(writing));
  }

  private interface UntilClosed {
    void run() throws IOException;
  }

  private static Thread start(UntilClosed work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException closed) {
                // This is how the work ends.
              }
            });
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  private static void close(Closeable channel) {
    try {
      channel.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
