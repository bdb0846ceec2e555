package dev.pluginhost.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.config.ConfigException;
import dev.pluginhost.config.ConfigFiles;
import dev.pluginhost.config.ConfigSource;
import dev.pluginhost.config.ProjectConfig;
import dev.pluginhost.config.ServerConfig;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** An open project, with those who share it. */
final class Scope {
  private static final int MAX_REMEMBERED = 1024;

  final Project project;

  /** The one whose environment the project has. */
  final Visitor founder;

  /** Guarded by {@link Projects}, as the next two are. */
  int users;

  /** By the scheduler's clock. */
  Duration lastUsed = Duration.ZERO;

  Cancellable idleTimer = Cancellable.NONE;

  private final AtomicInteger reads = new AtomicInteger();

  /** How often the config had been read when each visitor was last found to fit. */
  private final Cache<String, Integer> members =
      CacheBuilder.newBuilder().maximumSize(MAX_REMEMBERED).build();

  private final Set<String> agents = ConcurrentHashMap.newKeySet();

  Scope(Project.Factory factory, ScopeKind kind, Path directory, Visitor founder, Secrets secrets) {
    this.founder = founder;
    secrets.addAllIn(founder.asReader().inherited().variables());
    ConfigFiles files = filesOf(founder, kind, directory, secrets);
    project =
        factory.open(
            kind,
            directory,
            new ConfigSource() {
              @Override
              public ProjectConfig load() throws ConfigException {
                reads.incrementAndGet();
                return files.load();
              }

              @Override
              public Collection<Path> files() {
                return files.files();
              }
            });
    admit(founder, 0);
  }

  boolean isOf(ScopeKind kind, Path directory) {
    return project.kind() == kind && project.directory().equals(directory);
  }

  /** Changes with each read of the config, after which another visitor may fit, or no longer. */
  int edition() {
    return reads.get();
  }

  void admit(Visitor visitor, int edition) {
    members.put(visitor.key(), edition);
    visitor.agent().ifPresent(agents::add);
  }

  boolean wasOpenedFor(Visitor visitor) {
    return founder.key().equals(visitor.key());
  }

  boolean hasHad(Visitor visitor) {
    return members.getIfPresent(visitor.key()) != null;
  }

  boolean isKnownToFit(Visitor visitor) {
    return Objects.equals(members.getIfPresent(visitor.key()), edition());
  }

  /** Whether the visitor would get nothing else from a project of its own. It reads files. */
  boolean fits(Visitor visitor) {
    if (wasOpenedFor(visitor)) {
      return true;
    }
    Object here = essenceFor(founder);
    return essenceFor(visitor).equals(here)
        || (visitor.hook()
            && visitor.agent().filter(agents::contains).isPresent()
            && essenceFor(visitor.narrowedTo(founder)).equals(here));
  }

  private Object essenceFor(Visitor visitor) {
    ConfigFiles files = filesOf(visitor, project.kind(), project.directory(), new Secrets());
    try {
      ProjectConfig config = files.load();
      return List.of(
          List.copyOf(files.files()),
          // As text, since the order of rules counts.
          new String(Json.bytes(config.plugins().document()), UTF_8),
          Inheritance.telling(visitor.asReader().inherited().variables(), config),
          config.servers(List.of()).all().stream()
              .map(
                  server ->
                      server instanceof ServerConfig.Valid valid
                          ? Inheritance.essenceOf(valid.launch(), config)
                          : server)
              .toList());
    } catch (ConfigException e) {
      // The last good config goes on serving those whom it served.
      return hasHad(visitor) || wasOpenedFor(visitor) ? Text.of(e) : visitor.key();
    }
  }

  private static ConfigFiles filesOf(
      Visitor visitor, ScopeKind kind, Path directory, Secrets secrets) {
    return new ConfigFiles(visitor.asReader(), secrets, directory, kind == ScopeKind.PROJECT);
  }
}
