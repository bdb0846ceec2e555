package dev.pluginhost.plugin.js.pool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.Text;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;

/** A Unix domain socket that only this user can reach, and that takes one connection. */
final class WorkerSocket {
  private static final Logger log = MaskedLogger.of(WorkerSocket.class);

  private final Path folder;
  private final ServerSocketChannel server;
  private final CompletableFuture<SocketChannel> connection = new CompletableFuture<>();

  WorkerSocket() throws IOException {
    server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    // Not among the host's own folders, since a socket's path may have only a hundred bytes.
    folder = Files.createTempDirectory("plugin-host");
    try {
      server.bind(UnixDomainSocketAddress.of(path()));
    } catch (IOException e) {
      close();
      throw new IOException("cannot listen on " + path() + ": " + Text.of(e), e);
    }
  }

  Path path() {
    return folder.resolve("worker");
  }

  /** Blocks until the worker connects, or this is closed. */
  BufferedReader accept() throws IOException {
    try {
      SocketChannel channel = server.accept();
      if (!connection.complete(channel)) {
        channel.close();
      }
      return new BufferedReader(Channels.newReader(channel, UTF_8));
    } finally {
      stopListening();
    }
  }

  /** Not through a stream, which on Java 17 would wait for the thread that is reading. */
  void write(byte[] bytes) throws IOException {
    try {
      SocketChannel channel = connection.join();
      for (ByteBuffer rest = ByteBuffer.wrap(bytes); rest.hasRemaining(); ) {
        channel.write(rest);
      }
    } catch (CancellationException e) {
      throw new IOException("the worker never connected", e);
    }
  }

  /** Ends the wait for a worker that has not connected. */
  void stopListening() {
    try {
      server.close();
      Files.deleteIfExists(path());
      Files.deleteIfExists(folder);
    } catch (IOException e) {
      log.debug("Cannot remove {}", folder, e);
    }
  }

  void close() {
    stopListening();
    connection.cancel(false);
    try {
      if (!connection.isCancelled()) {
        connection.join().close();
      }
    } catch (IOException e) {
      log.debug("Cannot close {}", path(), e);
    }
  }
}
