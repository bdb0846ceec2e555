package dev.pluginhost.cli.attach;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.cli.client.HostStarter;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.serve.bridge.Demand;
import dev.pluginhost.serve.endpoint.Visitors;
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
  /** An agent that {@code install} does not know, or whose entry is older than the flag. */
  static final String OTHER_AGENT = "other";

  private static final Duration PATIENCE = Duration.ofSeconds(30);

  /** The host has certainly not acted on the request. */
  static final class NotSentException extends IOException {
    NotSentException(IOException cause) {
      super(Text.of(cause), cause);
    }
  }

  private final Shell shell;
  private final Path directory;
  private final String agent;
  private final boolean hook;
  private @Nullable HostClient proven;
  private @Nullable HostClient own;

  SharedHost(Shell shell, Path directory) {
    this(shell, directory, OTHER_AGENT, false);
  }

  private SharedHost(Shell shell, Path directory, String agent, boolean hook) {
    this.shell = shell;
    this.directory = directory;
    this.agent = agent;
    this.hook = hook;
  }

  static SharedHost forAgent(Shell shell, Path directory, String agent) {
    return new SharedHost(shell, directory, agent, false);
  }

  /** Reaches the project that the agent's {@code attach} has, though it may have more variables. */
  static SharedHost forHook(Shell shell, Path directory, String agent) {
    return new SharedHost(shell, directory, agent, true);
  }

  Environment environment() {
    return shell.environment();
  }

  Path directory() {
    return directory;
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
      if (connection.getHeaderField(Demand.ENDING) == null
          && connection.getHeaderField(Visitors.FORGOTTEN) == null) {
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
      Optional<HostClient> found = HostClient.find(shell.environment(), shell.token());
      proven = found.isPresent() ? introduceTo(found.get()) : null;
    }
    return Optional.ofNullable(proven).map(host -> host.ambient(directory));
  }

  private synchronized HostClient started() throws NotSentException, ConnectException {
    try {
      if (proven == null || !proven.host().process().isAlive()) {
        proven = introduceTo(findOrStart());
      }
      return proven.ambient(directory);
    } catch (ConnectException ending) {
      throw ending;
    } catch (IOException e) {
      throw new NotSentException(e);
    }
  }

  private HostClient introduceTo(HostClient host) throws IOException {
    try {
      return host.introduce(shell.environment(), agent, hook);
    } catch (CommandException refused) {
      throw new IOException(Text.of(refused), refused);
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

  /** The next request looks for the host again, and introduces itself again. */
  synchronized void forget() {
    proven = null;
  }
}
