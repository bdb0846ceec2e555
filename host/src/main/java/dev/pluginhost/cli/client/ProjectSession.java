package dev.pluginhost.cli.client;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.pluginhost.upstream.supervisor.ServerState;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/** A command's way to its project. Closing it ends whatever was started for the command alone. */
public final class ProjectSession implements AutoCloseable {
  /** How long a list waits for servers that neither connect nor fail. */
  private static final Duration PATIENCE = Duration.ofSeconds(35);

  private final Shell shell;
  private final String title;
  private final HostClient client;
  private final boolean isNew;
  private final Runnable end;
  private boolean whole = true;

  ProjectSession(Shell shell, String title, HostClient client, boolean isNew, Runnable end) {
    this.shell = shell;
    this.title = title;
    this.client = client;
    this.isNew = isNew;
    this.end = end;
  }

  public HostClient client() {
    return client;
  }

  public String title() {
    return title;
  }

  /** Names the project on stderr, for a command whose output is read by other programs. */
  public void announce() {
    shell.note(title);
  }

  /** Whether the project was not open before this command. */
  public boolean isNew() {
    return isNew;
  }

  /** False if some of the directory's own files are left out, for lack of trust. */
  public boolean isWhole() {
    return whole;
  }

  /** In a project that has only just opened, waits until each plugin and server has been tried. */
  public void awaitStart() throws IOException {
    awaitStart(server -> true);
  }

  /** The same for a command that is about some of the servers. */
  public void awaitStart(Predicate<String> servers) throws IOException {
    if (isNew) {
      client.get("/api/plugin?wait=true");
      awaitServers(servers);
    }
  }

  /** Waits until each of these has been tried. */
  public void awaitServers(Predicate<String> servers) throws IOException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (anyIsPending(servers) && System.nanoTime() - deadline < 0) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
    }
  }

  @Override
  public void close() {
    end.run();
  }

  /** Tells the user which of the directory's own files this session goes without. */
  ProjectSession lacking(List<Path> withheld) {
    whole = withheld.isEmpty();
    if (!whole) {
      shell.note(
          "warning: this folder is not trusted, so nothing in %s is used. \"--directory .\" uses it once, and \"plugin-host trust\" from now on"
              .formatted(ChosenProject.listed(withheld)));
    }
    return this;
  }

  private boolean anyIsPending(Predicate<String> servers) throws IOException {
    return client
        .get("/api/mcp")
        .path("data")
        .valueStream()
        .filter(server -> servers.test(server.path("name").asText()))
        .anyMatch(
            server -> server.at("/status/status").asText().equals(ServerState.PENDING.label()));
  }
}
