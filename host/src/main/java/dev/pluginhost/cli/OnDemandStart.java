package dev.pluginhost.cli;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.PrivateFiles;
import dev.pluginhost.base.platform.VersionedFile;
import dev.pluginhost.base.platform.WriteFailures;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.config.NetworkVariables;
import dev.pluginhost.project.Inheritance;
import dev.pluginhost.serve.http.AccessToken;
import dev.pluginhost.serve.http.HttpOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;

/** What lets any number of {@code serve --on-demand} race, and exactly one become the host. */
final class OnDemandStart implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(50);

  private final Environment user;
  private final Path lockFile;
  private final FileChannel lock;

  OnDemandStart(Environment user) throws IOException {
    this.user = user;
    lockFile = PrivateFiles.createDirectories(user.state()).resolve("on-demand.lock");
    lock = FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
  }

  /**
   * Waits until this process is the one to serve, or else another host answers. The system frees
   * the lock however its holder ends.
   */
  boolean isNeeded(AccessToken token) throws IOException {
    for (long deadline = System.nanoTime() + PATIENCE.toNanos();
        System.nanoTime() - deadline < 0;
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50))) {
      boolean locked = lock.tryLock() != null;
      if (HostClient.find(user, token).isPresent()) {
        return false;
      }
      if (locked) {
        return true;
      }
    }
    throw new CommandException(
        CommandException.FAILED,
        "Another host holds %s, but does not answer or has another %s. Its process id is in %s"
            .formatted(lockFile, Environment.TOKEN_VARIABLE, user.state().resolve("hosts")));
  }

  /**
   * The host's own project is trusted, so it must not be the folder that an agent happens to be in.
   * Nor may the agent that happens to start it switch off certificate checks for all others, or
   * leave it its session's token.
   */
  Environment environment() {
    return Inheritance.from(user.in(user.state())).without(NetworkVariables.TLS_CHECKS);
  }

  /** The last port, or at first the default one; any free one if that is taken. */
  int port() {
    int last = HttpOptions.DEFAULT_PORT;
    try {
      last = memory().read().map(saved -> saved.path("port").asInt()).orElse(last);
      new ServerSocket(last, 1, InetAddress.getLoopbackAddress()).close();
      return last;
    } catch (IOException | IllegalArgumentException takenOrDamaged) {
      return 0;
    }
  }

  void remember(int port) {
    try {
      memory().write(Json.object().put("port", port));
    } catch (IOException e) {
      WriteFailures.report(user.state(), e);
    }
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }

  private VersionedFile memory() {
    return new VersionedFile(user.state().resolve("on-demand.json"), 1);
  }
}
