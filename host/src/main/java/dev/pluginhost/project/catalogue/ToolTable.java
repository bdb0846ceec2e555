package dev.pluginhost.project.catalogue;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import dev.pluginhost.base.json.SerializedArray;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * One list of one endpoint: what agents get, and the lookup that routes their requests. Prompts and
 * resources are tabled as tools are.
 */
public final class ToolTable {
  private final Map<String, Route> routes;
  private final Predicate<ToolId> hidden;
  private final SerializedArray listed;
  private final Supplier<String> digest;

  /** Names that are not listed, and can still be called. */
  private final Map<String, Route> aliases;

  private ToolTable(Map<String, Route> routes, Predicate<ToolId> hidden) {
    this(routes, Map.of(), hidden);
  }

  private ToolTable(
      Map<String, Route> routes, Map<String, Route> aliases, Predicate<ToolId> hidden) {
    this.aliases = aliases;
    this.routes = routes;
    this.hidden = hidden;
    listed =
        new SerializedArray(
            routes.values().stream().filter(this::isListed).map(Route::definition).toList());
    digest = Suppliers.memoize(() -> Hashing.sha256().hashBytes(listed.bytes()).toString());
  }

  /**
   * Under OpenCode's kind of names. Those of plugins come in plugin order. Hidden ones take part in
   * the naming, so that a rule renames nothing.
   */
  public static ToolTable prefixed(Collection<Route> all, Predicate<ToolId> hidden) {
    Map<ToolId, Route> byId = new HashMap<>();
    all.forEach(route -> byId.putIfAbsent(route.id(), route));
    Map<String, Route> routes = new LinkedHashMap<>();
    List<String> plugins =
        all.stream()
            .map(Route::id)
            .filter(ToolId::fromPlugin)
            .map(ToolId::owner)
            .distinct()
            .toList();
    ToolNames.assign(byId.keySet(), plugins)
        .forEach((name, id) -> routes.put(name, requireNonNull(byId.get(id)).listedAs(name)));
    return new ToolTable(routes, hidden);
  }

  /** Under their own names or URIs. Of two with the same, the first stays. */
  public static ToolTable plain(Collection<Route> all, Predicate<ToolId> hidden) {
    Map<String, Route> routes = new TreeMap<>();
    all.forEach(route -> routes.putIfAbsent(route.id().name(), route));
    return new ToolTable(routes, hidden);
  }

  /** With names that leave room for an agent's own prefix. The long ones can still be called. */
  public ToolTable behindPrefix() {
    Map<String, String> shorter =
        ToolNames.fitBehindPrefix(new TreeMap<>(Maps.transformValues(routes, Route::id)));
    if (shorter.isEmpty()) {
      return this;
    }
    Map<String, Route> fitted = new TreeMap<>(routes);
    shorter.forEach(
        (old, name) -> fitted.put(name, requireNonNull(fitted.remove(old)).listedAs(name)));
    return new ToolTable(fitted, routes, hidden);
  }

  /** Finds a hidden tool too, so that the refusal can name the rule. */
  public Optional<Route> find(String name) {
    return Optional.ofNullable(routes.getOrDefault(name, aliases.get(name)));
  }

  public boolean isListed(Route route) {
    return !hidden.test(route.id());
  }

  /** The definitions in order of name. Do not change them. */
  public ArrayNode listed() {
    return listed;
  }

  /** Equal exactly for lists that are equal byte for byte. */
  public String digest() {
    return digest.get();
  }
}
