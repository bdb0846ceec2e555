package dev.pluginhost.plugin.jar;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.pluginhost.api.AfterHook;
import dev.pluginhost.api.BeforeHook;
import dev.pluginhost.api.DefinitionHook;
import dev.pluginhost.api.EventListener;
import dev.pluginhost.api.Plugin;
import dev.pluginhost.api.PluginContext;
import dev.pluginhost.api.Prompt;
import dev.pluginhost.api.ServerEntry;
import dev.pluginhost.api.Tool;
import dev.pluginhost.api.transport.TransportProvider;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.plugin.Failures;
import dev.pluginhost.plugin.HostedPlugin;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.slf4j.Logger;

/** All providers in one jar or folder of jars, which start, fail and close as one plugin. */
final class JarPlugin implements HostedPlugin {
  private static final Logger log = MaskedLogger.of(JarPlugin.class);

  private final String id;
  private final JarCopies.Copy copy;
  private final PluginClassLoader loader;
  private final List<Plugin> parts = new CopyOnWriteArrayList<>();

  JarPlugin(String id, JarCopies.Copy copy) throws IOException {
    this.id = id;
    this.copy = copy;
    this.loader = new PluginClassLoader(id, copy.jars());
  }

  @Override
  public Optional<ClassLoader> classLoader() {
    return Optional.of(loader);
  }

  @Override
  public void start(PluginContext context) throws Exception {
    for (Path jar : copy.jars()) {
      check(jar);
    }
    try {
      providers(Plugin.class).forEachOrdered(parts::add);
      providers(TransportProvider.class).map(TransportPlugin::new).forEachOrdered(parts::add);
      if (parts.isEmpty()) {
        throw new IOException(
            "it has no provider: name its class in META-INF/services/" + Plugin.class.getName());
      }
      for (Plugin part : parts) {
        part.start(context);
      }
    } catch (ServiceConfigurationError | LinkageError e) {
      throw new IOException(LinkageProblems.explain(e), e);
    }
  }

  private <T> Stream<T> providers(Class<T> service) {
    return ServiceLoader.load(service, loader).stream().map(ServiceLoader.Provider::get);
  }

  /** A class loader passes over a jar that it cannot read, so look first. */
  private static void check(Path jar) throws IOException {
    Manifest manifest;
    try (JarFile file = new JarFile(jar.toFile())) {
      manifest = file.getManifest();
    } catch (IOException e) {
      throw new IOException(
          "%s is damaged or only partly copied (%s)".formatted(jar.getFileName(), e.getMessage()),
          e);
    }
    String wanted =
        manifest == null ? null : manifest.getMainAttributes().getValue(ApiVersion.ATTRIBUTE);
    if (wanted != null && !ApiVersion.supports(wanted)) {
      throw new IOException(
          "%s was built for plugins-api %s, and this host has %s"
              .formatted(jar.getFileName(), wanted, ApiVersion.current()));
    }
  }

  @Override
  public Map<String, ServerEntry> servers() {
    Map<String, ServerEntry> servers = new LinkedHashMap<>();
    parts.forEach(
        part -> servers.putAll(requireNonNull(part.servers(), "servers() returned null")));
    return servers;
  }

  @Override
  public List<Tool> tools() {
    return all("tools", Plugin::tools);
  }

  @Override
  public List<Prompt> prompts() {
    return all("prompts", Plugin::prompts);
  }

  @Override
  public List<BeforeHook> beforeHooks() {
    return all("beforeHooks", Plugin::beforeHooks);
  }

  @Override
  public List<AfterHook> afterHooks() {
    return all("afterHooks", Plugin::afterHooks);
  }

  @Override
  public List<DefinitionHook> definitionHooks() {
    return all("definitionHooks", Plugin::definitionHooks);
  }

  @Override
  public List<EventListener> listeners() {
    return all("listeners", Plugin::listeners);
  }

  @Override
  public List<TransportProvider> transports() {
    return all("transports", Plugin::transports);
  }

  private <T> List<T> all(String method, Function<Plugin, List<T>> getter) {
    List<T> items = new ArrayList<>();
    try {
      for (Plugin part : parts) {
        items.addAll(requireNonNull(getter.apply(part), method + "() returned null"));
      }
    } catch (LinkageError e) {
      throw new IllegalStateException(LinkageProblems.explain(e), e);
    }
    return items;
  }

  @Override
  public void close() {
    for (Plugin part : Lists.reverse(parts)) {
      try {
        part.close();
      } catch (RuntimeException | Error e) {
        log.warn("Plugin {} failed to close: {}", id, Failures.describe(e));
      }
    }
    try {
      loader.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      copy.release().run();
    }
  }
}
