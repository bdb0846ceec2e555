package dev.pluginhost.upstream.transport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.api.transport.CloseReason;
import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.api.transport.Transport;
import dev.pluginhost.api.transport.TransportListener;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.testing.Jar;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testkit.LineServer;
import dev.pluginhost.testkit.WireServer;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class StdioContractTest extends BuiltInContract {
  StdioContractTest() {
    super(Endpoint.Local.SCHEME);
  }

  @Override
  protected WireServer listen(WireServer.Handler handler) throws Exception {
    ServerSocketChannel channel =
        ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    Path classes = Path.of(Relay.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    List<String> command =
        List.of(
            Jar.JAVA,
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-cp",
            classes.toString(),
            Relay.class.getName(),
            Integer.toString(channel.socket().getLocalPort()));
    return LineServer.start(
        channel, new Endpoint.Local(command, classes, System.getenv()), handler);
  }

  @Test
  void aMessageThatDoesNotFitInTheHeapEndsTheConnection() throws Exception {
    CompletableFuture<CloseReason> closed = new CompletableFuture<>();
    TransportListener full =
        new TransportListener() {
          @Override
          public void onMessage(byte[] message) {
            throw new OutOfMemoryError("on purpose");
          }

          @Override
          public void onDiagnostic(String line) {}

          @Override
          public void onClosed(CloseReason reason) {
            closed.complete(reason);
          }
        };

    try (WireServer echo = listen((text, replies) -> replies.send(text));
        Transport transport = provider().open(echo.endpoint(), full)) {
      Wait.get(transport.send(Json.bytes(JsonRpc.notification("hello"))));

      assertThat(Wait.get(closed).message()).contains("memory");
    }
  }

  /** The child process, which passes its input and output to the contract's server. */
  public static final class Relay {
    private Relay() {}

    public static void main(String[] args) throws IOException {
      Socket socket = new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(args[0]));
      OutputStream toServer = socket.getOutputStream();
      new Thread(() -> copyThenExit(System.in, toServer)).start();
      copyThenExit(socket.getInputStream(), new FileOutputStream(FileDescriptor.out));
    }

    private static void copyThenExit(InputStream from, OutputStream to) {
      try {
        from.transferTo(to);
      } catch (IOException e) {
        System.err.println(e);
      }
      Runtime.getRuntime().halt(1);
    }
  }
}
