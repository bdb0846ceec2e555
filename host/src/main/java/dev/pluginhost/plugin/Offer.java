package dev.pluginhost.plugin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pluginhost.api.AfterHook;
import dev.pluginhost.api.BeforeHook;
import dev.pluginhost.api.DefinitionHook;
import dev.pluginhost.api.EventListener;
import dev.pluginhost.api.Plugin;
import dev.pluginhost.api.Prompt;
import dev.pluginhost.api.Tool;
import dev.pluginhost.api.transport.TransportProvider;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What one plugin contributed when it was last asked, checked and copied, so that using it runs no
 * plugin code by surprise.
 */
record Offer(
    ObjectNode servers,
    Map<String, Item<Tool.Handler>> tools,
    Map<String, Item<Prompt.Handler>> prompts,
    List<BeforeHook> beforeHooks,
    List<AfterHook> afterHooks,
    List<DefinitionHook> definitionHooks,
    List<EventListener> listeners,
    Map<String, TransportProvider> transports) {

  static final Offer NOTHING = of(new Plugin() {});

  /** A tool or a prompt. */
  record Item<H>(ObjectNode definition, H handler) {}

  /** Runs the plugin's getters. */
  static Offer of(Plugin plugin) {
    ObjectNode servers = Json.object();
    new TreeMap<>(given(plugin.servers(), "servers"))
        .forEach((name, entry) -> servers.set(name, PlainJson.object(entry.fields())));
    Map<String, Item<Tool.Handler>> tools = new LinkedHashMap<>();
    for (Tool tool : given(plugin.tools(), "tools")) {
      ObjectNode definition = definition(tool.definition());
      addOnce(tools, "tool", tool.name(), new Item<>(withSchema(definition), tool.handler()));
    }
    Map<String, Item<Prompt.Handler>> prompts = new LinkedHashMap<>();
    for (Prompt prompt : given(plugin.prompts(), "prompts")) {
      ObjectNode definition = definition(prompt.definition());
      addOnce(prompts, "prompt", prompt.name(), new Item<>(definition, prompt.handler()));
    }
    Map<String, TransportProvider> transports = new TreeMap<>();
    for (TransportProvider provider : given(plugin.transports(), "transports")) {
      for (String scheme : given(provider.schemes(), "schemes")) {
        addOnce(transports, "transport", checkedScheme(scheme), provider);
      }
    }
    return new Offer(
        servers,
        tools,
        prompts,
        List.copyOf(given(plugin.beforeHooks(), "beforeHooks")),
        List.copyOf(given(plugin.afterHooks(), "afterHooks")),
        List.copyOf(given(plugin.definitionHooks(), "definitionHooks")),
        List.copyOf(given(plugin.listeners(), "listeners")),
        transports);
  }

  /** Its own keys are sorted, since a copy of a {@code Map.of} keeps that map's random order. */
  static ObjectNode definition(Map<String, @Nullable Object> fields) {
    return PlainJson.object(new TreeMap<>(fields));
  }

  /** Strict clients refuse the whole list over one tool whose schema is not an object's. */
  static ObjectNode withSchema(ObjectNode tool) {
    JsonNode given = tool.path("inputSchema");
    if (!given.isObject() && !given.isMissingNode() && !given.isNull()) {
      throw new IllegalArgumentException(
          "the inputSchema of the tool %s is not a JSON object"
              .formatted(tool.path("name").asText()));
    }
    tool.withObjectProperty("inputSchema").putIfAbsent("type", TextNode.valueOf("object"));
    return tool;
  }

  private static String checkedScheme(String scheme) {
    if (!scheme.matches("[A-Za-z][A-Za-z0-9+.-]*")) {
      throw new IllegalArgumentException("\"" + scheme + "\" is not a URL scheme");
    }
    return scheme.toLowerCase(Locale.ROOT);
  }

  private static <T> void addOnce(Map<String, T> items, String what, String name, T item) {
    if (items.put(name, item) != null) {
      throw new IllegalArgumentException("it offers the %s %s twice".formatted(what, name));
    }
  }

  private static <T> T given(@Nullable T value, String method) {
    if (value == null) {
      throw new IllegalArgumentException(method + "() returned null");
    }
    return value;
  }

  /** Leaves the servers out, since they may hold secrets. */
  @Override
  public String toString() {
    return "Offer" + tools.keySet();
  }
}
