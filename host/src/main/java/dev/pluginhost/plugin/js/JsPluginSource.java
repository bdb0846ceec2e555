package dev.pluginhost.plugin.js;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.api.Plugin;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.config.PluginConfig;
import dev.pluginhost.config.Setting;
import dev.pluginhost.plugin.Origin;
import dev.pluginhost.plugin.PluginKind;
import dev.pluginhost.plugin.PluginSource;
import dev.pluginhost.plugin.UnavailableException;
import dev.pluginhost.plugin.js.npm.Dependencies;
import dev.pluginhost.plugin.js.npm.SuppliedPackages;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A JavaScript plugin that was found. */
record JsPluginSource(
    String id,
    Origin origin,
    int rank,
    ObjectNode options,
    PluginCode code,
    PluginConfig config,
    JsServices services)
    implements PluginSource {

  @Override
  public PluginKind kind() {
    return PluginKind.JAVASCRIPT;
  }

  @Override
  public Optional<String> requestedEngine() {
    return Optional.of(config.settings().choice(Setting.ENGINE, id))
        .filter(engine -> !engine.equals(EngineChoice.AUTO));
  }

  /** What the plugin sees as its own. */
  Environment environment() {
    return config.environment().orElse(services.environment());
  }

  /** What stays the same when the plugin is edited, or its spec names another version. */
  FixedPorts.Plugin identity() {
    String name = code instanceof PluginCode.Npm ? id : origin.location();
    return new FixedPorts.Plugin(config.directory(), config.folders(), name);
  }

  @Override
  public List<Path> files() {
    List<Path> files = new ArrayList<>();
    localPath()
        .ifPresent(
            path ->
                files.addAll(
                    Files.isDirectory(path) ? JsPluginLoader.entryFiles(path) : List.of(path)));
    try {
      Dependencies packages = packages();
      if (!packages.ranges().isEmpty()) {
        // Its path follows from the ranges, so an edit of package.json is seen too.
        files.add(services.packages().updateStamp(packages));
      }
    } catch (IOException damaged) {
      configFolder().ifPresent(folder -> files.add(folder.resolve("package.json")));
    }
    return files;
  }

  /** A backstop: the plugin keeps the deadline of loading itself, and stops it for installs. */
  @Override
  public Duration installAllowance() {
    return config.settings().duration(Setting.PLUGIN_INSTALL_TIMEOUT);
  }

  @Override
  public Plugin load() throws IOException, InterruptedException {
    if (code instanceof PluginCode.Unusable unusable) {
      throw new IOException(unusable.reason());
    }
    Path entry = code instanceof PluginCode.Npm npm ? installed(npm) : localPath().orElseThrow();
    if (!Files.exists(entry)) {
      throw new IOException(entry + " does not exist");
    }
    SuppliedPackages packages =
        new SuppliedPackages(services.packages(), declaredDependencies(), installAllowance());
    return new JsPlugin(this, entry, packages);
  }

  @Override
  public Optional<String> activity() {
    try {
      return Optional.of(packages())
          .filter(services.packages()::isInstalling)
          .map(it -> "installing " + it);
    } catch (IOException loadingWillSayWhy) {
      return Optional.empty();
    }
  }

  private Path installed(PluginCode.Npm npm) throws UnavailableException, InterruptedException {
    try {
      return services.packages().locate(npm.spec(), installAllowance());
    } catch (IOException e) {
      throw new UnavailableException(Text.of(e));
    }
  }

  /** What has to be installed for this plugin: itself, or what it may import. */
  Dependencies packages() throws IOException {
    return code instanceof PluginCode.Npm npm
        ? npm.spec().asDependencies()
        : declaredDependencies();
  }

  /** What the {@code package.json} of the config folder that holds this plugin asks for. */
  private Dependencies declaredDependencies() throws IOException {
    Optional<Path> folder = configFolder();
    return folder.isPresent()
        ? Dependencies.declaredIn(folder.get())
        : new Dependencies(id, Map.of());
  }

  private Optional<Path> configFolder() {
    return localPath()
        .flatMap(
            path ->
                config.folders().stream()
                    .filter(path::startsWith)
                    .max(Comparator.comparingInt(Path::getNameCount)));
  }

  private Optional<Path> localPath() {
    if (code instanceof PluginCode.Local local) {
      return Optional.of(local.path());
    }
    return code instanceof PluginCode.Tools tools ? Optional.of(tools.file()) : Optional.empty();
  }

  /** Leaves out the options and the config, since they may hold secrets. */
  @Override
  public String toString() {
    return id;
  }
}
