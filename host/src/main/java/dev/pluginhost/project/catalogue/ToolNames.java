package dev.pluginhost.project.catalogue;

import dev.pluginhost.base.json.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Gives each tool a distinct name that every model provider accepts. The order of the input does
 * not matter.
 */
final class ToolNames {
  private static final int LONGEST = 64;
  private static final int HASH_LENGTH = 8;

  /** A shortened name keeps its two ends. */
  private static final int HEAD = 15;

  private static final int SHORTENED = 48;

  /** What is left after the longest prefix that an agent adds, {@code mcp__plugin-host__}. */
  private static final int LONGEST_BEHIND_PREFIX = 46;

  private ToolNames() {}

  /** {@code plugins} names those that have tools, in the order in which they load. */
  static SortedMap<String, ToolId> assign(Collection<ToolId> tools, List<String> plugins) {
    SortedMap<String, ToolId> byName = new TreeMap<>();
    List<ToolId> unnamed = new ArrayList<>();
    for (ToolId tool : tools.stream().sorted(claim(plugins)).toList()) {
      String wanted = tool.openCodeName();
      if (wanted.length() > LONGEST || byName.putIfAbsent(wanted, tool) != null) {
        unnamed.add(tool);
      }
    }
    for (ToolId tool : unnamed) {
      int salt = 0;
      while (byName.putIfAbsent(hashed(tool, SHORTENED, salt), tool) != null) {
        salt++;
      }
    }
    return byName;
  }

  /** A new name for each of these that is too long for an agent to put its own prefix before. */
  static Map<String, String> fitBehindPrefix(SortedMap<String, ToolId> assigned) {
    Map<String, String> shorter = new HashMap<>();
    Set<String> taken = new HashSet<>(assigned.keySet());
    assigned.forEach(
        (name, tool) -> {
          if (name.length() > LONGEST_BEHIND_PREFIX) {
            int salt = 0;
            while (!taken.add(hashed(tool, LONGEST_BEHIND_PREFIX, salt))) {
              salt++;
            }
            shorter.put(name, hashed(tool, LONGEST_BEHIND_PREFIX, salt));
          }
        });
    return shorter;
  }

  /**
   * Who keeps a contested name: the last plugin, as in OpenCode 2, then a name that is really spelt
   * so.
   */
  private static Comparator<ToolId> claim(List<String> plugins) {
    return Comparator.comparing((ToolId id) -> !id.fromPlugin())
        .thenComparing(id -> id.fromPlugin() ? -plugins.lastIndexOf(id.owner()) : 0)
        .thenComparing(id -> !id.neededNoReplacing())
        .thenComparing(ToolId::owner)
        .thenComparing(ToolId::name);
  }

  private static String hashed(ToolId tool, int length, int salt) {
    String name = tool.openCodeName();
    int tail = length - HEAD - HASH_LENGTH - 2;
    String stem =
        name.length() <= HEAD + 1 + tail
            ? name
            : name.substring(0, HEAD) + "_" + name.substring(name.length() - tail);
    String hash =
        Json.digest(
            Json.array().add(tool.fromPlugin()).add(tool.owner()).add(tool.name()).add(salt));
    return stem + "_" + hash.substring(0, HASH_LENGTH);
  }
}
