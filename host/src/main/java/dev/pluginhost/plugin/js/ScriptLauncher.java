package dev.pluginhost.plugin.js;

import dev.pluginhost.api.PluginContext;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.config.Setting;
import dev.pluginhost.plugin.js.npm.SuppliedPackages;
import dev.pluginhost.plugin.js.pool.Bun;
import dev.pluginhost.plugin.js.protocol.EntryPoints;
import dev.pluginhost.plugin.js.protocol.RealmSpec;
import dev.pluginhost.runtime.modules.ImportGraph;
import dev.pluginhost.runtime.modules.ModuleException;
import dev.pluginhost.runtime.modules.PackageSupplier;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;

/** Finds out which engine one version of a plugin needs, and opens its realms there. */
final class ScriptLauncher {
  private final JsPluginSource source;
  private final Path entry;
  private final SuppliedPackages packages;
  private final EngineChoice engine;

  ScriptLauncher(JsPluginSource source, Path entry, SuppliedPackages packages) {
    this.source = source;
    this.entry = entry;
    this.packages = packages;
    engine =
        new EngineChoice(
            source.requestedEngine().orElse(EngineChoice.AUTO), source.services().bunFinder());
  }

  EngineChoice engine() {
    return engine;
  }

  /** Reads the plugin's imports, before any of its code has run. Blocks. */
  void lookForNativeCode() throws InterruptedException {
    try {
      if (engine.isAutomatic()) {
        new ImportGraph(this::supply)
            .nativeCode(EntryPoints.find(entry))
            .ifPresent(engine::noteNativeCode);
      }
    } catch (IOException loadingWillSayWhy) {
      // A plugin without an entry has no native code.
    }
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
  }

  ScriptSession newSession(ScriptSession.Owner owner, PluginContext context) {
    return new ScriptSession(
        owner,
        new HostCalls(context, source.config().folders()),
        packages,
        source.services(),
        megabytes());
  }

  /** Gives the session a realm, and returns the path to load there. Blocks. */
  Path open(ScriptSession session, PluginContext context) throws ScriptException {
    JsServices services = source.services();
    Optional<Bun> bun = engine.choose();
    if (engine.obstacle().isPresent()) {
      throw ScriptException.notRun(engine.obstacle().get());
    }
    RealmSpec spec =
        new RealmSpec(
            source.id(),
            context.directory(),
            source.environment().variables(),
            source.config().settings().duration(Setting.PLUGIN_BUSY_LIMIT),
            packages.declaredNames());
    try {
      if (bun.isEmpty()) {
        session.attach(
            services.workers().open(source.origin().location(), spec, megabytes(), session));
        return entry;
      }
      Path module = EntryPoints.find(entry);
      Consumer<String> printed = line -> context.logger().log(System.Logger.Level.INFO, line);
      session.attach(
          services
              .bunWorkers()
              .open(bun.get(), spec, packages.installed(), megabytes(), session, printed));
      return module;
    } catch (ModuleException e) {
      throw ScriptException.notRun(Text.of(e));
    } catch (IOException e) {
      throw ScriptException.notRun("no worker could be started for it: " + e.getMessage());
    }
  }

  private int megabytes() {
    return source.config().settings().count(Setting.PLUGIN_HEAP_MEGABYTES);
  }

  private Optional<PackageSupplier.Entry> supply(String name, String subpath, Path from) {
    try {
      return packages.findAhead(name).map(folder -> new PackageSupplier.Entry(folder, subpath));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Optional.empty();
    }
  }
}
