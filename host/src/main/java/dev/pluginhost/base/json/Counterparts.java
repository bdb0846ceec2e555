package dev.pluginhost.base.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Tells which element of an array each element of its edited copy was, after some were added,
 * removed, moved or changed. It takes linear time.
 */
final class Counterparts {
  /**
   * @param index in the original array, which may be too short to have it
   * @param sure false if it is only the likeliest
   */
  record Match(int index, boolean sure) {}

  private final JsonNode before;
  private final JsonNode after;
  private final ListMultimap<JsonNode, Integer> byValue = ArrayListMultimap.create();
  private final ListMultimap<Map.Entry<String, JsonNode>, Integer> byField =
      ArrayListMultimap.create();
  private final Multiset<JsonNode> remaining;
  private final Multiset<JsonNode> matched = HashMultiset.create();

  private Counterparts(JsonNode before, JsonNode after) {
    this.before = before;
    this.after = after;
    this.remaining = HashMultiset.create(after);
    for (int i = 0; i < before.size(); i++) {
      byValue.put(before.get(i), i);
      for (Map.Entry<String, JsonNode> field : before.get(i).properties()) {
        byField.put(field, i);
      }
    }
  }

  /** One match for each element of {@code after}. */
  static List<Match> find(JsonNode before, JsonNode after) {
    Counterparts counterparts = new Counterparts(before, after);
    List<Match> matches = new ArrayList<>();
    for (int i = 0; i < after.size(); i++) {
      matches.add(counterparts.match(i));
    }
    return matches;
  }

  private Match match(int position) {
    JsonNode element = after.get(position);
    boolean sameLength = before.size() == after.size();
    List<Integer> equal = byValue.get(element);
    if (!equal.isEmpty()) {
      int earlier = matched.add(element, 1);
      boolean allRemain = equal.size() == remaining.count(element);
      return !allRemain && sameLength && element.equals(before.get(position))
          ? new Match(position, true)
          : new Match(
              equal.get(Math.min(earlier, equal.size() - 1)), allRemain || equal.size() == 1);
    }
    // An edited element is known by the fields that it shares with one original alone.
    List<Integer> named =
        element
            .propertyStream()
            .map(byField::get)
            .filter(owners -> owners.size() == 1)
            .map(owners -> owners.get(0))
            .distinct()
            .toList();
    return named.size() == 1
        ? new Match(named.get(0), true)
        : new Match(position, sameLength && named.isEmpty());
  }
}
