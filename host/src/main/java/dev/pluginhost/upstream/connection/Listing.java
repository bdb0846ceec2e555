package dev.pluginhost.upstream.connection;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Sets;
import dev.pluginhost.protocol.message.ListKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a server offers, as it said it.
 *
 * @param lists without those that it declares but has not given
 * @param instructions empty if it gave none
 */
public record Listing(
    Map<ListKind, List<JsonNode>> lists, ObjectNode capabilities, String instructions) {
  public Set<ListKind> missing() {
    return Sets.difference(Set.of(ListKind.values()), lists.keySet());
  }

  /** Whether the server has this list, and has not promised to announce its changes. */
  public boolean changesSilently(ListKind kind) {
    return capabilities.hasNonNull(kind.capability)
        && !capabilities.path(kind.capability).path("listChanged").asBoolean();
  }

  public Listing with(ListKind kind, List<JsonNode> items) {
    Map<ListKind, List<JsonNode>> changed = new HashMap<>(lists);
    changed.put(kind, items);
    return new Listing(Map.copyOf(changed), capabilities, instructions);
  }
}
