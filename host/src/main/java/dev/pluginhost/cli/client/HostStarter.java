package dev.pluginhost.cli.client;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.PrivateFiles;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.serve.http.AccessToken;
import dev.pluginhost.upstream.process.Daemon;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** Finds the user's host, and starts one that outlives this process if none is running. */
public final class HostStarter {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final Duration POLL = Duration.ofMillis(25);

  /** No host is running, and this machine lets none be started that others could use. */
  public static final class CannotShareException extends IOException {
    CannotShareException(String reason) {
      super("No shared host can be started, since " + reason);
    }
  }

  private final Shell shell;
  private final Environment environment;
  private final AccessToken token;
  private final long deadline = System.nanoTime() + PATIENCE.toNanos();

  private HostStarter(Shell shell, AccessToken token) {
    this.shell = shell;
    this.environment = shell.environment();
    this.token = token;
  }

  public static HostClient findOrStart(Shell shell) throws IOException {
    AccessToken token;
    try {
      token = shell.token();
    } catch (IOException e) {
      requireWritable(shell.environment().state());
      throw e;
    }
    Optional<HostClient> running = HostClient.find(shell.environment(), token);
    return running.isPresent() ? running.get() : new HostStarter(shell, token).startInTurn();
  }

  /** Of the commands that find no host at the same time, one starts it and the others wait. */
  private HostClient startInTurn() throws IOException {
    requireWritable(environment.state().resolve("hosts"));
    try (FileChannel turn =
        FileChannel.open(
            environment.state().resolve("starting.lock"),
            StandardOpenOption.CREATE,
            StandardOpenOption.WRITE)) {
      for (boolean ours = false; ; pause()) {
        ours = ours || tryLock(turn);
        // After the lock, which its last holder kept until its host answered.
        Optional<HostClient> host = HostClient.find(environment, token);
        if (host.isEmpty() && ours) {
          host = start();
        }
        if (host.isPresent()) {
          return host.get();
        }
      }
    }
  }

  /** Empty if the new host made way for another, which may have ended since. */
  private Optional<HostClient> start() throws IOException {
    Environment hosts = environment.in(environment.state());
    Map<String, String> variables = new HashMap<>(hosts.variables());
    shell.givenToken().ifPresent(given -> variables.put(Environment.TOKEN_VARIABLE, given));
    try (Daemon daemon =
        Daemon.start(
            Program.current(environment).commandLine("serve", "--on-demand"), hosts, variables)) {
      for (; ; pause()) {
        OptionalInt exitCode = daemon.exitCode();
        Optional<HostClient> host = HostClient.find(environment, token);
        if (host.isPresent() || exitCode.equals(OptionalInt.of(0))) {
          return host;
        }
        if (exitCode.isPresent()) {
          throw new IOException(
              "The host ended with exit code %s: %s"
                  .formatted(exitCode.getAsInt(), daemon.complaint().strip()));
        }
      }
    } catch (LinkageError e) {
      // On Windows a policy, or a full %TEMP%, may keep JNA's library from loading.
      throw new CannotShareException("a native library did not load: " + Text.of(e));
    }
  }

  private void pause() throws IOException {
    if (System.nanoTime() - deadline >= 0) {
      throw new IOException(
          "The host did not start within %s; its log is in %s"
              .formatted(Text.of(PATIENCE), environment.state().resolve("logs")));
    }
    Uninterruptibles.sleepUninterruptibly(POLL);
  }

  /** The system frees the lock however its holder ends. */
  private static boolean tryLock(FileChannel file) throws IOException {
    try {
      return file.tryLock() != null;
    } catch (OverlappingFileLockException heldByAnotherThread) {
      return false;
    }
  }

  private static void requireWritable(Path folder) throws CannotShareException {
    if (!PrivateFiles.canWriteIn(folder)) {
      throw new CannotShareException(folder + " is full or read-only");
    }
  }
}
