package dev.pluginhost.protocol.call;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** A call's arguments as the person sees them when asked to approve it. */
public final class ShownArguments {
  private static final int WHOLE = 10_000;
  private static final int EACH = 1_000;

  /** What would show as nothing, or reorder the text around it. */
  private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

  private ShownArguments() {}

  /** JSON on one line. If that is too long each argument is cut, so that none hides another. */
  public static String of(ObjectNode arguments) {
    String whole = json(arguments);
    if (whole.length() <= WHOLE) {
      return visible(whole);
    }
    StringJoiner shown = new StringJoiner(",", "{", "}");
    for (Map.Entry<String, JsonNode> argument : arguments.properties()) {
      shown.add(
          json(arguments.textNode(argument.getKey())) + ":" + cut(json(argument.getValue()), EACH));
    }
    return visible(cut(shown.toString(), 2 * WHOLE));
  }

  private static String cut(String text, int length) {
    return text.length() <= length
        ? text
        : text.substring(0, length) + "... [" + (text.length() - length) + " more characters]";
  }

  private static String visible(String json) {
    return INVISIBLE
        .matcher(json)
        .replaceAll(
            found -> found.group().chars().mapToObj("\\\\u%04x"::formatted).collect(joining()));
  }

  private static String json(JsonNode value) {
    return new String(Json.bytes(value), UTF_8);
  }
}
