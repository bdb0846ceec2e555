package dev.pluginhost.cli.attach;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.cli.client.HostStarter;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.serve.bridge.Demand;
import java.io.IOException;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Whichever host is running now, as an agent in one directory may use it. */
final class SharedHost {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  /** The host has certainly not acted on the request. */
  static final class NotSentException extends IOException {
    NotSentException(IOException cause) {
      super(Text.of(cause), cause);
    }
  }

  private final Shell shell;
  private final Path directory;
  private @Nullable HostClient proven;
  private @Nullable HostClient own;

  SharedHost(Shell shell, Path directory) {
    this.shell = shell;
    this.directory = directory;
  }

  /**
   * Posts JSON, starting a host if none runs, and returns when the response's headers have come. It
   * sends again only what has certainly not been acted on.
   *
   * @param onSent runs each time the body has been written
   */
  HttpURLConnection post(
      String route, Map<String, String> headers, byte[] body, Consumer<HttpURLConnection> onSent)
      throws IOException {
    for (long deadline = System.nanoTime() + PATIENCE.toNanos();
        System.nanoTime() - deadline < 0;
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100))) {
      HttpURLConnection connection;
      try {
        connection = started().send(route, headers, body);
      } catch (ConnectException refused) {
        forget();
        continue;
      }
      onSent.accept(connection);
      connection.getResponseCode();
      if (connection.getHeaderField(Demand.ENDING) == null) {
        return connection;
      }
      connection.disconnect();
      forget();
    }
    throw new NotSentException(new IOException("The host keeps turning requests away"));
  }

  /**
   * The host, if one is running. A dead one's port may be anybody's, so its successor proves itself
   * anew.
   */
  synchronized Optional<HostClient> running() throws IOException {
    if (proven == null || !proven.host().process().isAlive()) {
      proven = HostClient.find(shell.environment(), shell.token()).orElse(null);
    }
    return Optional.ofNullable(proven).map(host -> host.ambient(directory));
  }

  private synchronized HostClient started() throws NotSentException {
    try {
      if (proven == null || !proven.host().process().isAlive()) {
        proven = findOrStart();
      }
      return proven.ambient(directory);
    } catch (IOException e) {
      throw new NotSentException(e);
    }
  }

  private HostClient findOrStart() throws IOException {
    if (own == null) {
      try {
        return HostStarter.findOrStart(shell);
      } catch (HostStarter.CannotShareException e) {
        own = PrivateHost.start(shell.environment(), Text.of(e));
      }
    }
    return own;
  }

  private synchronized void forget() {
    proven = null;
  }
}
