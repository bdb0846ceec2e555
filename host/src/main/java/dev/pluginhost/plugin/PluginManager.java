package dev.pluginhost.plugin;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Lifecycle;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.FileWatcher;
import dev.pluginhost.config.PluginConfig;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;

/** Opens the plugins of projects, and sees to it that they are closed before the host stops. */
public final class PluginManager {
  private static final Logger log = MaskedLogger.of(PluginManager.class);
  private static final Duration CLOSE_WAIT = Duration.ofSeconds(3);

  private final PluginServices services;
  private final Set<ProjectPlugins> unfinished = ConcurrentHashMap.newKeySet();

  @Inject
  public PluginManager(
      Set<PluginLoader> loaders,
      Scheduler scheduler,
      Executor executor,
      FileWatcher watcher,
      Environment environment,
      Lifecycle lifecycle) {
    services = new PluginServices(loaders, scheduler, executor, watcher, environment);
    lifecycle.onClose(this::closeAll);
  }

  /**
   * Starts to look for plugins and to load them, on other threads.
   *
   * @param onChange told when contributions or statuses may differ; it must not block
   */
  public ProjectPlugins open(PluginConfig config, Set<PluginKind> kinds, Runnable onChange) {
    ProjectPlugins plugins = new ProjectPlugins(services, config, Set.copyOf(kinds), onChange);
    unfinished.add(plugins);
    Futures.whenDone(plugins.finished(), () -> unfinished.remove(plugins));
    plugins.start();
    return plugins;
  }

  private void closeAll() throws InterruptedException, ExecutionException {
    List<ProjectPlugins> projects = List.copyOf(unfinished);
    projects.forEach(ProjectPlugins::close);
    try {
      CompletableFuture.allOf(
              projects.stream().map(ProjectPlugins::finished).toArray(CompletableFuture<?>[]::new))
          .get(CLOSE_WAIT.toMillis(), MILLISECONDS);
    } catch (TimeoutException e) {
      log.warn(
          "Stopping without these plugins, which have not closed: {}",
          projects.stream().flatMap(project -> project.unclosed().stream()).toList());
    }
  }
}
