package dev.pluginhost.plugin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.api.DefinitionHook;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.SerialQueue;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.config.Setting;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Runs the definition hooks over all plugins' tools in the background. Until a pass ends, a tool is
 * listed as it last was, so that the list moves only when the outcome differs. Only tasks of the
 * project's queue may use it.
 */
final class DefinitionEditor {
  private static final Logger log = MaskedLogger.of(DefinitionEditor.class);

  private record Input(PluginInstance instance, Offer offer, CallLimit limit) {}

  private final PluginServices services;
  private final SerialQueue queue;
  private final PluginSlot.Owner owner;
  private final Map<String, ObjectNode> listed = new HashMap<>();
  private List<Input> inputs = List.of();
  private @Nullable CompletableFuture<?> pass;

  DefinitionEditor(PluginServices services, SerialQueue queue, PluginSlot.Owner owner) {
    this.services = services;
    this.queue = queue;
    this.owner = owner;
  }

  /** Starts a pass if tools or hooks have changed. */
  void follow(Collection<PluginSlot> slots) {
    queue.assertInside();
    List<Input> now = new ArrayList<>();
    boolean hookIsComing = false;
    for (PluginSlot slot : slots) {
      PluginInstance running = slot.running();
      SavedPlugin saved = slot.saved();
      if (running != null) {
        now.add(new Input(running, running.offer(), slot.hookCalls()));
      } else if (saved != null && slot.isLoadingFirstTime()) {
        hookIsComing |= saved.editsDefinitions();
        saved.tools().forEach(tool -> listed.put(name(tool), tool));
      }
    }
    if (hookIsComing || now.equals(inputs)) {
      return;
    }
    stop();
    inputs = now;
    if (now.stream().allMatch(input -> input.offer().definitionHooks().isEmpty())) {
      listed.clear();
    } else {
      startPass(now);
    }
  }

  ObjectNode listed(ObjectNode tool) {
    return listed.getOrDefault(name(tool), tool);
  }

  /** Whether the tool is waiting for its first pass. */
  boolean isPending(ObjectNode tool) {
    return pass != null && !listed.containsKey(name(tool));
  }

  void stop() {
    CompletableFuture<?> stopped = pass;
    pass = null;
    inputs = List.of();
    if (stopped != null) {
      stopped.cancel(true);
    }
  }

  private void startPass(List<Input> plugins) {
    CompletableFuture<Map<String, ObjectNode>> started = services.run(() -> editAll(plugins));
    pass = started;
    Cancellable deadline =
        services
            .scheduler()
            .schedule(
                owner.settings().duration(Setting.PLUGIN_LOAD_TIMEOUT), () -> expire(started));
    Futures.whenDone(started, deadline::cancel);
    Futures.whenDone(
        started,
        edited -> queue.execute(() -> finish(started, edited)),
        failure -> queue.execute(() -> finish(started, Map.of())));
  }

  private static void expire(CompletableFuture<?> pass) {
    if (pass.cancel(true)) {
      log.warn(
          "The plugins' definition hooks did not finish in time, so tools are listed unedited");
    }
  }

  private void finish(CompletableFuture<?> finished, Map<String, ObjectNode> edited) {
    if (finished == pass) {
      pass = null;
      listed.clear();
      listed.putAll(edited);
      owner.changed();
    }
  }

  private static Map<String, ObjectNode> editAll(List<Input> plugins) {
    Map<String, ObjectNode> tools = new LinkedHashMap<>();
    plugins.forEach(
        plugin ->
            plugin.offer().tools().forEach((name, tool) -> tools.put(name, tool.definition())));
    for (Input plugin : plugins) {
      for (DefinitionHook hook : plugin.offer().definitionHooks()) {
        tools.replaceAll((name, tool) -> edit(plugin, hook, tool));
      }
    }
    return tools;
  }

  private static ObjectNode edit(Input input, DefinitionHook hook, ObjectNode tool) {
    PluginInstance plugin = input.instance();
    if (Thread.currentThread().isInterrupted()) {
      return tool;
    }
    try {
      ObjectNode edited =
          input
              .limit()
              .run(() -> plugin.use(() -> Offer.definition(hook.define(PlainJson.toMap(tool)))));
      return Offer.withSchema(edited.put("name", name(tool)));
    } catch (InterruptedException passWasGivenUp) {
      Thread.currentThread().interrupt();
      return tool;
    } catch (Exception | Error e) {
      log.warn(
          "Plugin {} failed on the definition of {}: {}",
          plugin.id(),
          name(tool),
          Failures.describe(e));
      return tool;
    }
  }

  private static String name(ObjectNode tool) {
    return tool.path("name").asText();
  }
}
