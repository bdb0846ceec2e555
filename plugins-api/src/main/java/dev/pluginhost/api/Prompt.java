package dev.pluginhost.api;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A prompt template, which agents offer to the person as a command.
 *
 * @param definition the prompt as MCP's {@code prompts/list} shows it
 */
public record Prompt(Map<String, @Nullable Object> definition, Handler handler) {
  public Prompt {
    if (!(definition.get("name") instanceof String name) || name.isEmpty()) {
      throw new IllegalArgumentException("A prompt's definition needs a name");
    }
    definition = Collections.unmodifiableMap(new LinkedHashMap<>(definition));
  }

  public String name() {
    return String.valueOf(definition.get("name"));
  }

  /** Runs as a tool's handler does, but meets before-hooks only if the project guards prompts. */
  @FunctionalInterface
  public interface Handler {
    /** Returns the text of the user message. {@link ToolCall#tool()} is the prompt's name. */
    String render(ToolCall call) throws Exception;
  }
}
