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
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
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

  JsProject newProject() throws IOException {
    Path directory = Files.createDirectories(home.resolve("project-" + projects.incrementAndGet()));
    return new JsProject(directory, injector.getInstance(PluginManager.class));
  }

  @Override
  public void close() {
    lifecycle.close();
  }
}
