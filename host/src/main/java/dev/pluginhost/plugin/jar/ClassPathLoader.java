package dev.pluginhost.plugin.jar;

import com.google.common.base.Suppliers;
import dev.pluginhost.api.Plugin;
import dev.pluginhost.api.transport.TransportProvider;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.config.PluginConfig;
import dev.pluginhost.plugin.PluginLoader;
import dev.pluginhost.plugin.PluginSource;
import dev.pluginhost.plugin.ProgramSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.function.Function;
import java.util.function.Supplier;

/** Finds the providers on the host's own class path. Each is a plugin named after its class. */
final class ClassPathLoader implements PluginLoader {
  /** The iterator may go on after an error, but does not promise to get anywhere. */
  private static final int MAX_BROKEN_PROVIDERS = 100;

  private final Supplier<List<PluginSource>> sources;

  ClassPathLoader(ClassLoader classPath) {
    sources =
        Suppliers.memoize(
            () -> {
              List<PluginSource> found = new ArrayList<>();
              find(classPath, Plugin.class, plugin -> plugin, found);
              find(classPath, TransportProvider.class, TransportPlugin::new, found);
              return List.copyOf(found);
            });
  }

  @Override
  public List<PluginSource> discover(PluginConfig config) {
    return sources.get();
  }

  private static <T> void find(
      ClassLoader classPath,
      Class<T> service,
      Function<T, Plugin> asPlugin,
      List<PluginSource> found) {
    Iterator<ServiceLoader.Provider<T>> providers =
        ServiceLoader.load(service, classPath).stream().iterator();
    for (int broken = 0; broken < MAX_BROKEN_PROVIDERS; ) {
      try {
        if (!providers.hasNext()) {
          return;
        }
        ServiceLoader.Provider<T> provider = providers.next();
        found.add(
            new ProgramSource(
                provider.type().getName(),
                PluginSource.PROGRAM_RANK,
                Json.object(),
                () -> asPlugin.apply(create(provider))));
      } catch (ServiceConfigurationError | LinkageError e) {
        String id = "class-path-" + service.getSimpleName() + "-" + ++broken;
        found.add(
            new ProgramSource(
                id,
                PluginSource.PROGRAM_RANK,
                Json.object(),
                () -> {
                  throw new IOException(LinkageProblems.explain(e), e);
                }));
      }
    }
  }

  private static <T> T create(ServiceLoader.Provider<T> provider) throws IOException {
    try {
      return provider.get();
    } catch (ServiceConfigurationError | LinkageError e) {
      throw new IOException(LinkageProblems.explain(e), e);
    }
  }
}
