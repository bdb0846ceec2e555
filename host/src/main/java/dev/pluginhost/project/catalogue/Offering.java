package dev.pluginhost.project.catalogue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.message.ListKind;
import dev.pluginhost.upstream.connection.Listing;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One server's lists under its own names: valid, distinct and sorted. */
public record Offering(
    Map<ListKind, List<ObjectNode>> lists, ObjectNode capabilities, String instructions) {
  public static final Offering NONE = new Offering(Map.of(), Json.object(), "");

  /**
   * What does not differ from {@code known} keeps its bytes, so neither the order of a server's
   * items nor that of their keys can move a list. A list that the server has not given stays too.
   */
  static Offering of(Listing listing, Offering known, Consumer<String> warn) {
    Map<ListKind, List<ObjectNode>> lists = new EnumMap<>(ListKind.class);
    for (ListKind kind : ListKind.values()) {
      List<JsonNode> given = listing.lists().get(kind);
      lists.put(
          kind, given == null ? known.list(kind) : clean(kind, given, known.list(kind), warn));
    }
    return new Offering(lists, listing.capabilities(), listing.instructions());
  }

  public List<ObjectNode> list(ListKind kind) {
    return lists.getOrDefault(kind, List.of());
  }

  Offering without(Set<ListKind> kinds) {
    return new Offering(
        Maps.filterKeys(lists, kind -> !kinds.contains(kind)), capabilities, instructions);
  }

  private static List<ObjectNode> clean(
      ListKind kind, List<JsonNode> given, List<ObjectNode> known, Consumer<String> warn) {
    Map<String, ObjectNode> byKey = new TreeMap<>();
    for (JsonNode definition : given) {
      Optional<ObjectNode> usable =
          kind == ListKind.TOOLS
              ? ToolRepair.of(definition, warn)
              : identified(kind, definition, warn);
      usable.ifPresent(
          item ->
              byKey.merge(
                  item.path(kind.key).asText(),
                  item,
                  (one, other) -> pick(kind, one, other, warn)));
    }
    known.forEach(old -> byKey.replace(old.path(kind.key).asText(), old, old));
    return List.copyOf(byKey.values());
  }

  /**
   * Agents refuse a whole list in which one item lacks a name, or has a null where text is
   * optional.
   */
  private static Optional<ObjectNode> identified(
      ListKind kind, JsonNode definition, Consumer<String> warn) {
    if (!(definition instanceof ObjectNode given) || !given.path(kind.key).isTextual()) {
      warn.accept("an item of " + kind.method + " without a " + kind.key + " is withheld");
      return Optional.empty();
    }
    ObjectNode item = Json.object().setAll(given);
    Stream.of("title", "description", "mimeType", "arguments", "annotations")
        .filter(key -> given.path(key).isNull())
        .forEach(item::remove);
    return Optional.of(
        item.path("name").isTextual() ? item : item.set("name", item.path(kind.key)));
  }

  private static ObjectNode pick(
      ListKind kind, ObjectNode one, ObjectNode other, Consumer<String> warn) {
    if (one.equals(other)) {
      return one;
    }
    warn.accept(
        kind.method
            + " has \""
            + one.path(kind.key).asText()
            + "\" twice; one definition is withheld");
    return Json.digest(one).compareTo(Json.digest(other)) < 0 ? one : other;
  }
}
