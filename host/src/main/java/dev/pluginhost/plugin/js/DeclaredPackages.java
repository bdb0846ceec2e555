package dev.pluginhost.plugin.js;

import dev.pluginhost.config.PluginConfig;
import dev.pluginhost.plugin.PluginSource;
import dev.pluginhost.plugin.js.npm.Dependencies;
import jakarta.inject.Inject;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** The npm packages that a config's JavaScript plugins are, or depend on. No plugin is run. */
public final class DeclaredPackages {
  private final JsPluginLoader loader;

  @Inject
  DeclaredPackages(JsPluginLoader loader) {
    this.loader = loader;
  }

  public List<String> pluginIds(PluginConfig config) {
    return loader.discover(config).stream().map(PluginSource::id).toList();
  }

  public Set<Dependencies> of(PluginConfig config, Predicate<String> pluginIds) throws IOException {
    Set<Dependencies> found = new LinkedHashSet<>();
    for (PluginSource source : loader.discover(config)) {
      if (pluginIds.test(source.id())) {
        found.add(((JsPluginSource) source).packages());
      }
    }
    found.removeIf(packages -> packages.ranges().isEmpty());
    return found;
  }
}
