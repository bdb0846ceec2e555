package dev.pluginhost.project;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Lists;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Lifecycle;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.FileWatcher;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.config.Setting;
import dev.pluginhost.config.Settings;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;

/**
 * The open projects. Each opens on first use and, but for the host's own, closes after disuse.
 * Visitors of one directory share a project while their environments give them the same one.
 */
public final class Projects implements AutoCloseable {
  private static final Logger log = MaskedLogger.of(Projects.class);

  /** An agent without a stream uses its project only during calls, and thinks between them. */
  private static final Duration SURELY_UNUSED = Duration.ofMinutes(5);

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
   * @param founder whose environment it has
   * @param own whether it is the one in which the host was started
   */
  public record Listed(Project project, Visitor founder, boolean own) {
    public boolean trusted() {
      return project.kind() == ScopeKind.PROJECT;
    }
  }

  /** Without trust a directory gets the global config alone, and so is another project. */
  private record Key(Path directory, ScopeKind kind) {}

  private final Project.Factory factory;
  private final TrustedDirectories trust;
  private final FileWatcher watcher;
  private final Visitor host;
  private final Executor executor;
  private final Secrets secrets;
  private final Scheduler scheduler;
  private final Duration drainTimeout;
  private final int limit;
  private final Key own;
  private final List<Scope> open = new ArrayList<>();
  private boolean closed;

  @Inject
  Projects(
      Project.Factory factory,
      TrustedDirectories trust,
      FileWatcher watcher,
      Environment environment,
      Secrets secrets,
      Scheduler scheduler,
      Executor executor,
      Settings hostSettings,
      Lifecycle lifecycle) {
    drainTimeout = hostSettings.duration(Setting.DRAIN_TIMEOUT);
    limit = hostSettings.count(Setting.MAX_PROJECTS);
    this.factory = factory;
    this.trust = trust;
    this.watcher = watcher;
    this.executor = executor;
    host = Visitor.of(environment);
    this.secrets = secrets;
    this.scheduler = scheduler;
    own = new Key(existing(environment.directory()), ScopeKind.PROJECT);
    lifecycle.onClose(this);
  }

  /** The project in which the host was started. */
  public synchronized Project own() {
    for (Scope scope : open) {
      if (isOwn(scope)) {
        return scope.project;
      }
    }
    return found(own, host).project;
  }

  /** A project that somebody with the admin token has named, and thereby trusts. */
  public CompletableFuture<Use> named(Path directory, Visitor visitor) {
    return use(new Key(existing(directory), ScopeKind.PROJECT), visitor);
  }

  /** The project of an agent that merely happens to run in {@code directory}. */
  public CompletableFuture<Use> ambient(Path directory, Visitor visitor) {
    return use(ambientKey(existing(directory)), visitor);
  }

  /**
   * Runs {@code action} when {@code visitor} would be given another project in the directory of
   * {@code project}: trust has changed, or the config now names a variable on which it differs.
   */
  public Cancellable whenMisplaced(Project project, Visitor visitor, Runnable action) {
    Runnable checkTrust =
        () -> {
          Key now = new Key(project.directory(), project.kind());
          if (!ambientKey(project.directory()).equals(now) && scopeOf(project).isPresent()) {
            action.run();
          }
        };
    AtomicInteger checked = new AtomicInteger(-1);
    Runnable checkFit =
        () ->
            scopeOf(project)
                .filter(scope -> checked.getAndSet(scope.edition()) != scope.edition())
                .filter(scope -> !scope.isKnownToFit(visitor) && !scope.fits(visitor))
                .ifPresent(unfit -> action.run());
    Duration still = project.settings().duration(Setting.RELOAD_DELAY);
    Cancellable trustWatch = watcher.watch(() -> List.of(trust.folder()), still, still, checkTrust);
    Cancellable configWatch = project.subscribe(() -> executor.execute(checkFit));
    checkTrust.run();
    return () -> {
      trustWatch.cancel();
      configWatch.cancel();
    };
  }

  /** The open projects that a request can still reach, oldest first. */
  public List<Listed> all() {
    return scopes().stream()
        .filter(
            scope ->
                scope.project.kind() == ScopeKind.PROJECT
                    || !trust.covers(scope.project.directory()))
        .map(scope -> new Listed(scope.project, scope.founder, isOwn(scope)))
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
      closing = open.stream().map(scope -> scope.project.close()).toList();
      open.clear();
    }
    closing.forEach(CompletableFuture::join);
    factory.supervisors.awaitClosedTransports();
  }

  private Key ambientKey(Path real) {
    boolean trusted = real.equals(own.directory()) || trust.covers(real);
    return new Key(real, trusted ? ScopeKind.PROJECT : ScopeKind.UNTRUSTED);
  }

  private boolean isOwn(Scope scope) {
    return scope.isOf(own.kind(), own.directory()) && scope.wasOpenedFor(host);
  }

  private synchronized List<Scope> scopes() {
    return List.copyOf(open);
  }

  private Optional<Scope> scopeOf(Project project) {
    return scopes().stream().filter(scope -> scope.project.equals(project)).findAny();
  }

  /**
   * The scopes that a visitor might be given, in the order in which to try them. It stays where it
   * has been. A hook follows its agent's connection, even if it came first.
   */
  private synchronized List<Scope> candidates(Key key, Visitor visitor) {
    return Lists.reverse(open).stream()
        .filter(scope -> scope.isOf(key.kind(), key.directory()))
        .sorted(
            Comparator.comparing((Scope scope) -> visitor.hook() && scope.founder.hook())
                .thenComparing(scope -> !scope.wasOpenedFor(visitor))
                .thenComparing(scope -> !scope.hasHad(visitor)))
        .toList();
  }

  /** At once, unless files must be read to tell where the visitor belongs. */
  private synchronized CompletableFuture<Use> use(Key key, Visitor visitor) {
    List<Scope> candidates = candidates(key, visitor);
    if (candidates.isEmpty()) {
      return completedFuture(use(found(key, visitor)));
    }
    Scope likeliest = candidates.get(0);
    return likeliest.wasOpenedFor(visitor) || likeliest.isKnownToFit(visitor)
        ? completedFuture(use(likeliest))
        : CompletableFuture.supplyAsync(() -> place(key, visitor), executor);
  }

  private Use place(Key key, Visitor visitor) {
    while (true) {
      List<Scope> candidates = candidates(key, visitor);
      Optional<Scope> fitting =
          candidates.stream().filter(scope -> admits(scope, visitor)).findFirst();
      synchronized (this) {
        if (fitting.filter(open::contains).isPresent()) {
          return use(fitting.get());
        }
        // Another may have opened meanwhile.
        if (fitting.isEmpty() && candidates.containsAll(candidates(key, visitor))) {
          return use(found(key, visitor));
        }
      }
    }
  }

  private static boolean admits(Scope scope, Visitor visitor) {
    int edition = scope.edition();
    boolean fits = scope.isKnownToFit(visitor) || scope.fits(visitor);
    if (fits) {
      scope.admit(visitor, edition);
    }
    return fits;
  }

  private synchronized Use use(Scope scope) {
    scope.users++;
    scope.idleTimer.cancel();
    return new Use(scope.project, () -> release(scope));
  }

  private synchronized Scope found(Key key, Visitor visitor) {
    if (closed) {
      throw new ProjectException(ProjectException.Kind.UNAVAILABLE, "The host is stopping");
    }
    if (open.size() >= limit && isNewcomer(key, visitor) && !closeLongestUnused()) {
      throw new ProjectException(
          ProjectException.Kind.UNAVAILABLE,
          "Cannot open %s: %d projects are in use, which is the limit maxProjects"
              .formatted(key.directory(), limit));
    }
    Scope scope = new Scope(factory, key.kind(), key.directory(), visitor, secrets);
    open.add(scope);
    return scope;
  }

  /** An agent at work must be able to move when trust or the config gives it another project. */
  private boolean isNewcomer(Key key, Visitor visitor) {
    return !(key.equals(own) && visitor.equals(host))
        && open.stream()
            .noneMatch(
                scope ->
                    scope.project.directory().equals(key.directory()) && scope.hasHad(visitor));
  }

  private boolean closeLongestUnused() {
    Duration latest = scheduler.elapsed().minus(SURELY_UNUSED);
    Optional<Scope> unused =
        open.stream()
            .filter(scope -> mayClose(scope) && scope.lastUsed.compareTo(latest) <= 0)
            .min(Comparator.comparing(scope -> scope.lastUsed));
    unused.ifPresent(this::closeIfUnused);
    return unused.isPresent();
  }

  private boolean mayClose(Scope scope) {
    return scope.users == 0 && !isOwn(scope) && !scope.project.isOverridden();
  }

  private synchronized void release(Scope scope) {
    scope.lastUsed = scheduler.elapsed();
    Duration idle = scope.project.settings().duration(Setting.PROJECT_IDLE_CLOSE);
    if (--scope.users == 0 && !isOwn(scope) && !idle.isZero()) {
      scope.idleTimer = scheduler.schedule(idle, () -> closeIfUnused(scope));
    }
  }

  private synchronized void closeIfUnused(Scope scope) {
    if (mayClose(scope) && open.remove(scope)) {
      scope.idleTimer.cancel();
      Futures.whenDone(
          scope.project.close(),
          () -> log.info("Closed the project {}, which was not in use", scope.project.directory()));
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
}
