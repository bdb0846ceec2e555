package dev.pluginhost.plugin.js;

import com.google.inject.Guice;
import com.google.inject.Injector;
import dev.pluginhost.base.concurrent.ConcurrentModule;
import dev.pluginhost.base.concurrent.Lifecycle;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.config.Settings;
import dev.pluginhost.plugin.PluginManager;
import dev.pluginhost.plugin.PluginModule;
import dev.pluginhost.upstream.process.ProcessModule;
import dev.pluginhost.upstream.process.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** The part of a host that runs JavaScript plugins, with real workers and a home of its own. */
final class JsHost implements AutoCloseable {
  final Path home;
  final Injector injector;
  private final Lifecycle lifecycle = new Lifecycle();
  private final AtomicInteger projects = new AtomicInteger();

  JsHost(Path home, Map<String, String> variables) throws IOException {
    this.home = home.toRealPath();
    Map<String, String> all = new HashMap<>(System.getenv());
    all.keySet().removeIf(name -> name.startsWith("XDG_") || name.startsWith("OPENCODE_"));
    all.putAll(Map.of("HOME", this.home.toString(), "USERPROFILE", this.home.toString()));
    all.putAll(variables);
    Environment environment = new Environment(all, this.home, Environment.Os.current());
    injector =
        Guice.createInjector(
            new ConcurrentModule(lifecycle),
            new PluginModule(),
            new JsModule(),
            new ProcessModule(),
            binder -> {
              binder.bind(Environment.class).toInstance(environment);
              binder.bind(Settings.class).toInstance(Settings.DEFAULTS);
            });
  }

  /** The one on this machine's {@code PATH}. */
  static Optional<Path> bun() {
    return Programs.find(
        "bun",
        new Environment(System.getenv(), Path.of("").toAbsolutePath(), Environment.Os.current()));
  }

  JsProject newProject() throws IOException {
    Path directory = Files.createDirectories(home.resolve("project-" + projects.incrementAndGet()));
    return new JsProject(directory, injector.getInstance(PluginManager.class));
  }

  /** Keeps the JVM worker from ending between tests. */
  void keepWorkerWarm() throws Exception {
    newProject().load("plugins/resident.js", JsProject.toolPlugin("stay", ""));
  }

  @Override
  public void close() {
    lifecycle.close();
  }
}
