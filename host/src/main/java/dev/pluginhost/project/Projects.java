package dev.pluginhost.project;

import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Lifecycle;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.FileWatcher;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.config.ConfigFiles;
import dev.pluginhost.config.ConfigSource;
import dev.pluginhost.config.Setting;
import dev.pluginhost.config.Settings;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;

/** The open projects. Each opens on first use and, but for the host's own, closes after disuse. */
public final class Projects implements AutoCloseable {
  private static final Logger log = MaskedLogger.of(Projects.class);

  /** A project that stays open until this is closed. */
  public record Use(Project project, Runnable release) implements AutoCloseable {
    @Override
    public void close() {
      release.run();
    }
  }

  /**
   * An open project.
   *
   * @param own whether it is the one in which the host was started
   */
  public record Listed(Project project, boolean own) {
    public boolean trusted() {
      return project.kind() == ScopeKind.PROJECT;
    }
  }

  /** Without trust a directory gets the global config alone, and so is another project. */
  private record Key(Path directory, ScopeKind kind) {}

  private final Project.Factory factory;
  private final TrustedDirectories trust;
  private final FileWatcher watcher;
  private final Environment environment;
  private final Secrets secrets;
  private final Scheduler scheduler;
  private final Duration drainTimeout;
  private final Key own;
  private final Map<Key, Open> open = new LinkedHashMap<>();
  private boolean closed;

  @Inject
  Projects(
      Project.Factory factory,
      TrustedDirectories trust,
      FileWatcher watcher,
      Environment environment,
      Secrets secrets,
      Scheduler scheduler,
      Settings hostSettings,
      Lifecycle lifecycle) {
    drainTimeout = hostSettings.duration(Setting.DRAIN_TIMEOUT);
    this.factory = factory;
    this.trust = trust;
    this.watcher = watcher;
    this.environment = environment;
    this.secrets = secrets;
    this.scheduler = scheduler;
    own = new Key(existing(environment.directory()), ScopeKind.PROJECT);
    lifecycle.onClose(this);
  }

  /** The project in which the host was started. */
  public synchronized Project own() {
    return entry(own).project;
  }

  /** A project that somebody with the admin token has named, and thereby trusts. */
  public Use named(Path directory) {
    return use(new Key(existing(directory), ScopeKind.PROJECT));
  }

  /** The project of an agent that merely happens to run in {@code directory}. */
  public Use ambient(Path directory) {
    return use(ambientKey(existing(directory)));
  }

  /**
   * Runs {@code action} when an agent in the directory of {@code project} would be given another.
   */
  public Cancellable whenTrustChanges(Project project, Runnable action) {
    Runnable check =
        () -> {
          Key now = new Key(project.directory(), project.kind());
          if (!ambientKey(project.directory()).equals(now) && isOpenAs(now, project)) {
            action.run();
          }
        };
    Duration still = project.settings().duration(Setting.RELOAD_DELAY);
    Cancellable watch = watcher.watch(() -> List.of(trust.folder()), still, still, check);
    check.run();
    return watch;
  }

  /** The open projects that a request can still reach, oldest first. */
  public List<Listed> all() {
    Map<Key, Open> now;
    synchronized (this) {
      now = new LinkedHashMap<>(open);
    }
    return now.entrySet().stream()
        .filter(
            entry ->
                entry.getKey().kind() == ScopeKind.PROJECT
                    || !trust.covers(entry.getKey().directory()))
        .map(entry -> new Listed(entry.getValue().project, entry.getKey().equals(own)))
        .toList();
  }

  /** Whether the host has stopped taking calls. */
  public boolean isStopping() {
    return factory.admission.isClosed();
  }

  /**
   * Stops taking calls in every scope, lets those in flight finish for a while, and ends the
   * projects.
   */
  @Override
  public void close() {
    factory.admission.drain(drainTimeout);
    List<CompletableFuture<Void>> closing;
    synchronized (this) {
      closed = true;
      closing = open.values().stream().map(entry -> entry.project.close()).toList();
      open.clear();
    }
    closing.forEach(CompletableFuture::join);
    factory.supervisors.awaitClosedTransports();
  }

  private Key ambientKey(Path real) {
    boolean trusted = real.equals(own.directory()) || trust.covers(real);
    return new Key(real, trusted ? ScopeKind.PROJECT : ScopeKind.UNTRUSTED);
  }

  private synchronized boolean isOpenAs(Key key, Project project) {
    Open entry = open.get(key);
    return entry != null && entry.project.equals(project);
  }

  private synchronized Use use(Key key) {
    Open entry = entry(key);
    entry.users++;
    entry.idleTimer.cancel();
    return new Use(entry.project, () -> release(key, entry));
  }

  private Open entry(Key key) {
    if (closed) {
      throw new ProjectException(ProjectException.Kind.UNAVAILABLE, "The host is stopping");
    }
    return open.computeIfAbsent(
        key,
        absent -> {
          ConfigSource files =
              new ConfigFiles(
                  environment, secrets, key.directory(), key.kind() == ScopeKind.PROJECT);
          return new Open(factory.open(key.kind(), key.directory(), files));
        });
  }

  private synchronized void release(Key key, Open entry) {
    Duration idle = entry.project.settings().duration(Setting.PROJECT_IDLE_CLOSE);
    if (--entry.users == 0 && !key.equals(own) && !idle.isZero()) {
      entry.idleTimer = scheduler.schedule(idle, () -> closeIfUnused(key, entry));
    }
  }

  private synchronized void closeIfUnused(Key key, Open entry) {
    if (entry.users == 0 && !entry.project.isOverridden() && open.remove(key, entry)) {
      Futures.whenDone(
          entry.project.close(),
          () -> log.info("Closed the project {}, which was not in use", key.directory()));
    }
  }

  /** One directory is one project, by whichever link it is reached. */
  private static Path existing(Path directory) {
    try {
      if (Files.isDirectory(directory)) {
        return directory.toRealPath();
      }
    } catch (IOException e) {
      log.debug("Cannot resolve {}", directory, e);
    }
    throw new ProjectException(
        ProjectException.Kind.BAD_REQUEST, directory + " is not a directory");
  }

  private static final class Open {
    final Project project;
    int users;
    Cancellable idleTimer = Cancellable.NONE;

    Open(Project project) {
      this.project = project;
    }
  }
}
