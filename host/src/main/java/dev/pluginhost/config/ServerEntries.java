package dev.pluginhost.config;

import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The server entries of all layers, merged by name and not yet checked. */
final class ServerEntries {
  static final List<String> TIMEOUTS = List.of("startup", "catalog", "execution");

  private final Map<String, ConfigValue> entries;
  private final Findings findings;

  ServerEntries(Map<String, ConfigValue> inherited, Findings findings) {
    this.entries = new TreeMap<>(inherited);
    this.findings = findings;
  }

  Map<String, ConfigValue> byName() {
    return entries;
  }

  /** Adds the servers of one file, in the flat 1.x shape and then the 2.x shape. */
  void addAllIn(ConfigValue document) {
    ConfigValue foreign = document.get("mcpServers");
    if (foreign.json().isObject()) {
      findings.warn(
          foreign.origin(), "\"mcpServers\" works here, but OpenCode ignores it; write \"mcp\"");
      foreign.fields().forEach(this::add);
    }
    ConfigValue mcp = document.get("mcp");
    if (mcp.isPresent() && !mcp.json().isObject()) {
      findings.warn(mcp.origin(), "\"mcp\" is ignored; it must be an object of servers by name");
    }
    mcp.fields()
        .forEach(
            (name, entry) -> {
              if (!(name.equals("servers") || name.equals("timeout")) || isServer(entry)) {
                add(name, entry);
              }
            });
    if (!isServer(mcp.get("servers"))) {
      mcp.get("servers").fields().forEach(this::addInShapeOf2);
    }
  }

  /** The 2.x timeouts for all servers that one file sets. */
  static ConfigValue sharedTimeouts(ConfigValue document) {
    ConfigValue timeout = document.get("mcp").get("timeout");
    return isServer(timeout) ? timeout.as(MissingNode.getInstance()) : perPhase(timeout);
  }

  void add(String name, ConfigValue written) {
    if (written.isPresent()) {
      entries.merge(name, EntrySpelling.normalise(name, written, findings), ServerEntries::merge);
    }
  }

  /**
   * Adds a plugin's entry. What the user wrote about that server, without defining it, still wins.
   */
  void addUnderUsersOverride(String name, ConfigValue written) {
    ConfigValue users = entries.get(name);
    if (users == null || hasTarget(users) || !users.json().isObject()) {
      add(name, written);
    } else {
      entries.put(name, merge(EntrySpelling.normalise(name, written, findings), users));
    }
  }

  /** In 2.x a complete entry replaces the inherited one, so it is on unless it says otherwise. */
  private void addInShapeOf2(String name, ConfigValue written) {
    if (written.has("type") && hasTarget(written)) {
      entries.computeIfPresent(name, (same, inherited) -> inherited.without("enabled"));
    }
    add(name, written);
  }

  static ConfigValue merge(ConfigValue inherited, ConfigValue later) {
    if (!inherited.json().isObject() || !later.json().isObject()) {
      return later;
    }
    ConfigValue base = inherited;
    if (pointsElsewhere(inherited, later)) {
      if (later.has("type")) {
        return later;
      }
      // Credentials were given for one server, and must not reach another.
      base = base.without("type", "command", "url", "headers", "environment", "oauth");
    }
    if (base.has("timeout") && later.get("timeout").json().isObject()) {
      base = base.with("timeout", perPhase(base.get("timeout")));
    }
    return base.overlaidWith(later);
  }

  /** One number, as 1.x writes it, sets all three. */
  static ConfigValue perPhase(ConfigValue timeout) {
    if (timeout.asWhole().isEmpty()) {
      return timeout;
    }
    ObjectNode phases = Json.object();
    TIMEOUTS.forEach(phase -> phases.set(phase, timeout.json()));
    return timeout.as(phases);
  }

  private static boolean pointsElsewhere(ConfigValue inherited, ConfigValue later) {
    return hasTarget(inherited)
        && Stream.of("command", "url")
            .anyMatch(
                key -> later.has(key) && !later.get(key).json().equals(inherited.get(key).json()));
  }

  private static boolean hasTarget(ConfigValue entry) {
    return entry.has("command") || entry.has("url");
  }

  /** Tells a 1.x server that happens to be called "servers" or "timeout" from the 2.x keys. */
  private static boolean isServer(ConfigValue value) {
    return Stream.of("type", "command", "url", "enabled")
        .anyMatch(key -> value.has(key) && !value.get(key).json().isObject());
  }
}
