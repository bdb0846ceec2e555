package dev.pluginhost.serve.hook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What one of an agent's own tools gave, as OpenCode's after-hooks take it.
 *
 * @param replacing the answer that puts another text in its place, if the agent takes one
 */
record ToolOutput(
    String text,
    boolean isError,
    ObjectNode metadata,
    Function<String, Optional<ObjectNode>> replacing) {
  /** Codex and Gemini CLI let a hook withhold a result, and show its reason instead. */
  static ToolOutput withheldBy(String decision, String text, boolean isError) {
    return new ToolOutput(
        text,
        isError,
        Json.object(),
        other ->
            Optional.of(
                Json.object()
                    .put("decision", decision)
                    .put("reason", other.isBlank() ? "(no output)" : other)));
  }

  /** Only the group "text", if {@code frame} matches. A replacement is put into the same frame. */
  ToolOutput within(Pattern frame) {
    Matcher framed = frame.matcher(text);
    if (!framed.matches()) {
      return this;
    }
    String head = text.substring(0, framed.start("text"));
    String tail = text.substring(framed.end("text"));
    return new ToolOutput(
        framed.group("text"), isError, metadata, other -> replacing.apply(head + other + tail));
  }

  /** A text itself, or the text of a list of parts. Anything else is shown as JSON. */
  static String textOf(JsonNode value) {
    if (value.isTextual()) {
      return value.asText();
    }
    List<String> texts =
        value
            .valueStream()
            .map(part -> part.path("text").textValue())
            .filter(Objects::nonNull)
            .toList();
    return value.isArray() && !texts.isEmpty() ? String.join("\n\n", texts) : value.toString();
  }
}
