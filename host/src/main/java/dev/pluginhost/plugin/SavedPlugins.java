package dev.pluginhost.plugin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.MoreExecutors;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.VersionedFile;
import dev.pluginhost.base.platform.WriteFailures;
import dev.pluginhost.config.PluginConfig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** The file that remembers one project's plugins from one run of the host to the next. */
final class SavedPlugins {
  private static final Logger log = MaskedLogger.of(SavedPlugins.class);
  private static final int FORMAT = 1;

  private record Noted(SavedPlugin record, boolean loaded) {}

  private final Path cache;
  private final VersionedFile file;
  private final KnownGuards guards;
  private final Executor inOrder;
  private volatile Map<String, SavedPlugin> latest = Map.of();

  /** What the known guards were last told, by location. For the project's queue only. */
  private final Map<String, Noted> noted = new HashMap<>();

  SavedPlugins(PluginServices services, PluginConfig config, Set<PluginKind> kinds) {
    ArrayNode identity = Json.array().add(config.directory().toString());
    config.folders().forEach(folder -> identity.add(folder.toString()));
    kinds.stream().sorted().forEachOrdered(kind -> identity.add(kind.name()));
    String name = Json.digest(identity).substring(0, 32) + ".json";
    cache = services.environment().cache();
    file = new VersionedFile(cache.resolve("plugins").resolve(name), FORMAT);
    guards = new KnownGuards(services.environment());
    inOrder = MoreExecutors.newSequentialExecutor(services.executor());
  }

  /** Blocks. */
  void read() {
    guards.migrate();
    Map<String, SavedPlugin> plugins = new HashMap<>();
    try {
      for (Map.Entry<String, JsonNode> plugin :
          file.read().orElseGet(Json::object).path("plugins").properties()) {
        plugins.put(plugin.getKey(), SavedPlugin.fromJson(plugin.getValue()));
      }
    } catch (IOException e) {
      log.info("Starting without saved plugin records: {}", e.getMessage());
    }
    latest = plugins;
  }

  @Nullable SavedPlugin get(Origin origin) {
    return latest.get(origin.location());
  }

  /** Replaces all records, in the background and only if they differ. */
  void save(Collection<PluginSlot> slots) {
    Map<String, SavedPlugin> plugins = new TreeMap<>();
    for (PluginSlot slot : slots) {
      SavedPlugin record = slot.saved();
      if (record != null) {
        plugins.put(slot.source().origin().location(), record);
        noteGuard(slot.source(), record, slot.running() != null);
      }
    }
    noted.keySet().retainAll(plugins.keySet());
    if (!plugins.equals(latest)) {
      latest = plugins;
      inOrder.execute(() -> write(plugins));
    }
  }

  /** Apart from the cache's file, so that what befalls that one costs no guard. */
  private void noteGuard(PluginSource source, SavedPlugin record, boolean loaded) {
    Noted now = new Noted(record, loaded);
    if (!now.equals(noted.put(source.origin().location(), now))) {
      inOrder.execute(
          loaded
              ? () -> guards.note(source, record)
              : () -> guards.noteUnlessKnown(source, record));
    }
  }

  /** Completes when all that was saved so far is on disk. */
  CompletableFuture<Void> flushed() {
    return CompletableFuture.runAsync(() -> {}, inOrder);
  }

  private void write(Map<String, SavedPlugin> plugins) {
    ObjectNode content = Json.object();
    ObjectNode records = content.putObject("plugins");
    plugins.forEach((location, plugin) -> records.set(location, plugin.toJson()));
    try {
      file.write(content);
    } catch (IOException e) {
      WriteFailures.report(cache, e);
    }
  }
}
