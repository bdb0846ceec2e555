package dev.pluginhost.project;

import static java.util.stream.Collectors.joining;

import dev.pluginhost.base.platform.Text;
import dev.pluginhost.project.catalogue.ToolId;
import java.util.List;
import java.util.Map;

/** Makes one text of all servers' instructions. */
final class Instructions {
  private static final String BETWEEN = "\n\n";
  private static final String CUT = " [cut]";

  private Instructions() {}

  /**
   * At most {@code room} characters. The longest texts are cut to an equal length, so that an
   * agent's own cut does not take all from the servers that come last.
   */
  static String joined(Map<String, String> byServer, int room) {
    List<String> parts =
        byServer.entrySet().stream().map(own -> headed(own.getKey(), own.getValue())).toList();
    int share = shareOf(room - BETWEEN.length() * Math.max(0, parts.size() - 1), parts);
    return share <= CUT.length()
        ? ""
        : parts.stream().map(part -> cut(part, share)).collect(joining(BETWEEN));
  }

  /** What a short text leaves of its share goes to the longer ones. */
  private static int shareOf(int room, List<String> parts) {
    int left = room;
    int sharing = parts.size();
    for (int length : parts.stream().map(String::length).sorted().toList()) {
      if (length > left / sharing) {
        return left / sharing;
      }
      left -= length;
      sharing--;
    }
    return Integer.MAX_VALUE;
  }

  private static String cut(String text, int length) {
    if (text.length() <= length) {
      return text;
    }
    int end = length - CUT.length();
    return text.substring(0, Character.isLowSurrogate(text.charAt(end)) ? end - 1 : end) + CUT;
  }

  private static String headed(String server, String instructions) {
    return "# Server %s (its tools and prompts start with %s)\n\n%s"
        .formatted(Text.oneLine(server), ToolId.prefixOf(server), instructions.strip());
  }
}
