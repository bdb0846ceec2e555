package dev.pluginhost.plugin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import dev.pluginhost.api.transport.TransportProvider;
import dev.pluginhost.config.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/** All that other threads may know of a project's plugins, made anew after every change. */
record Snapshot(
    Contributions contributions,
    List<Supplier<PluginStatus>> statuses,
    Hooks hooks,
    List<Set<Path>> importedFiles) {

  static final Snapshot OPENING =
      new Snapshot(
          new Contributions(List.of(), List.of(), List.of(), Map.of(), true, false),
          List.of(),
          Hooks.blocking("The project's plugins have not been found yet."),
          List.of());

  static final Snapshot CLOSED =
      new Snapshot(
          Contributions.NONE, List.of(), Hooks.blocking("The project has closed."), List.of());

  /** Lays the plugins over each other in order, and has each slot remember what it lists. */
  static Snapshot of(
      Collection<PluginSlot> slots, DefinitionEditor editor, SlotCalls calls, Settings settings) {
    Builder builder = new Builder(editor, calls, settings);
    slots.forEach(builder::add);
    return new Snapshot(
        new Contributions(
            List.copyOf(builder.servers),
            List.copyOf(builder.tools.values()),
            List.copyOf(builder.prompts.values()),
            ImmutableMap.copyOf(builder.transports),
            slots.stream().anyMatch(PluginSlot::isLoadingFirstTime),
            builder.complete),
        List.copyOf(builder.statuses),
        Hooks.of(slots),
        slots.stream().map(PluginSlot::importedFiles).toList());
  }

  /** A project's own copy of a global plugin has the same id, and replaces what that one lists. */
  private record Key(String plugin, String name) {}

  private static final class Builder {
    private final DefinitionEditor editor;
    private final SlotCalls calls;
    private final Settings settings;
    private final List<Contributions.Servers> servers = new ArrayList<>();
    private final Map<Key, PluginTool> tools = new LinkedHashMap<>();
    private final Map<Key, PluginPrompt> prompts = new LinkedHashMap<>();
    private final Map<String, TransportProvider> transports = new TreeMap<>();
    private final List<Supplier<PluginStatus>> statuses = new ArrayList<>();
    private boolean complete = true;

    Builder(DefinitionEditor editor, SlotCalls calls, Settings settings) {
      this.settings = settings;
      this.editor = editor;
      this.calls = calls;
    }

    void add(PluginSlot slot) {
      PluginInstance running = slot.running();
      if (running != null) {
        addRunning(slot, running);
      }
      SavedPlugin listing = slot.saved();
      List<String> toolNames = new ArrayList<>();
      Map<String, List<String>> needs = new TreeMap<>();
      if (listing == null) {
        complete &= !slot.isLoadingFirstTime();
      } else if (slot.state() != PluginStatus.State.FAILED) {
        for (ObjectNode tool : listing.tools()) {
          String name = tool.path("name").asText();
          toolNames.add(name);
          Key key = new Key(slot.id(), name);
          tools.remove(key);
          OpenCodeNeeds.listed(tool, settings)
              .ifPresent(
                  it -> tools.put(key, new PluginTool(slot.id(), it, calls.tool(slot, name))));
          needs.put(name, OpenCodeNeeds.of(tool));
        }
        for (ObjectNode prompt : listing.prompts()) {
          String name = prompt.path("name").asText();
          Key key = new Key(slot.id(), name);
          prompts.remove(key);
          prompts.put(key, new PluginPrompt(slot.id(), prompt, calls.prompt(slot, name)));
        }
      }
      needs.values().removeIf(List::isEmpty);
      statuses.add(slot.status(List.copyOf(toolNames), ImmutableMap.copyOf(needs)));
    }

    private void addRunning(PluginSlot slot, PluginInstance running) {
      Offer offer = running.offer();
      if (!offer.servers().isEmpty()) {
        servers.add(new Contributions.Servers(slot.id(), offer.servers()));
      }
      for (String scheme : offer.transports().keySet()) {
        transports.put(scheme, running.transports().provider(scheme));
      }
      List<ObjectNode> offered =
          offer.tools().values().stream().map(Offer.Item::definition).toList();
      complete &= offered.stream().noneMatch(editor::isPending);
      slot.remember(offer, offered.stream().map(editor::listed).toList());
    }
  }
}
