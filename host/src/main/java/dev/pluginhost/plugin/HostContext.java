package dev.pluginhost.plugin;

import dev.pluginhost.api.PluginContext;
import dev.pluginhost.api.PluginStorage;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.base.platform.Environment;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The host as one plugin sees it. What it hands out are copies. */
final class HostContext implements PluginContext {
  private final PluginSource source;
  private final ProjectFacts project;
  private final Runnable onContributionsChanged;
  private final PluginStorage storage;

  HostContext(
      PluginSource source,
      Environment environment,
      ProjectFacts project,
      Runnable onContributionsChanged) {
    this.source = source;
    this.project = project;
    this.onContributionsChanged = onContributionsChanged;
    this.storage = FileStorage.of(source, environment);
  }

  @Override
  public Path directory() {
    return project.config().directory();
  }

  @Override
  public Map<String, @Nullable Object> options() {
    return PlainJson.toMap(source.options());
  }

  @Override
  public Map<String, @Nullable Object> config() {
    return PlainJson.toMap(project.config().document());
  }

  @Override
  public Map<String, @Nullable Object> servers() {
    return PlainJson.toMap(project.servers());
  }

  @Override
  public System.Logger logger() {
    return new PluginLogger(source.id());
  }

  @Override
  public PluginStorage storage() {
    return storage;
  }

  @Override
  public void contributionsChanged() {
    onContributionsChanged.run();
  }
}
