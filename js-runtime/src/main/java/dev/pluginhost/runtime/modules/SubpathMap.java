package dev.pluginhost.runtime.modules;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The {@code exports} and {@code imports} fields of {@code package.json}. */
final class SubpathMap {
  private SubpathMap() {}

  /** The target of {@code .} or {@code ./entry}. */
  static Optional<String> exported(JsonNode exports, String subpath, Set<String> conditions) {
    boolean hasSubpaths =
        exports.properties().stream().anyMatch(entry -> entry.getKey().startsWith("."));
    if (hasSubpaths) {
      return lookUp(exports, subpath, conditions);
    }
    return subpath.equals(".") ? target(exports, conditions) : Optional.empty();
  }

  /** The target of the key itself, or else of the most specific pattern that matches it. */
  static Optional<String> lookUp(JsonNode map, String key, Set<String> conditions) {
    if (map.has(key)) {
      return target(map.get(key), conditions);
    }
    return bestPattern(map, key)
        .flatMap(
            pattern ->
                target(map.get(pattern), conditions).map(target -> expand(pattern, key, target)));
  }

  static Optional<String> bestPattern(JsonNode map, String key) {
    return map.properties().stream()
        .map(Map.Entry::getKey)
        .filter(pattern -> matches(pattern, key))
        .max(
            Comparator.<String>comparingInt(pattern -> pattern.indexOf('*'))
                .thenComparingInt(String::length));
  }

  /** Puts what the pattern's star stands for in {@code key} in the place of the target's stars. */
  static String expand(String pattern, String key, String target) {
    int star = pattern.indexOf('*');
    return target.replace("*", key.substring(star, key.length() - (pattern.length() - star - 1)));
  }

  private static boolean matches(String pattern, String key) {
    int star = pattern.indexOf('*');
    return star >= 0
        && key.length() >= pattern.length()
        && key.startsWith(pattern.substring(0, star))
        && key.endsWith(pattern.substring(star + 1));
  }

  private static Optional<String> target(JsonNode node, Set<String> conditions) {
    if (node.isTextual()) {
      return Optional.of(node.textValue());
    }
    List<JsonNode> alternatives = new ArrayList<>();
    if (node.isArray()) {
      node.forEach(alternatives::add);
    }
    for (Map.Entry<String, JsonNode> branch : node.properties()) {
      if (conditions.contains(branch.getKey())) {
        if (branch.getValue().isNull()) {
          break;
        }
        alternatives.add(branch.getValue());
      }
    }
    return alternatives.stream().flatMap(next -> target(next, conditions).stream()).findFirst();
  }
}
