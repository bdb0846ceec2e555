package dev.pluginhost.api;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Sees every tool call of the project before it runs, and before the person is asked about it. A
 * project that guards resources or prompts shows those as calls of {@code read_mcp_resource} and
 * {@code get_mcp_prompt}.
 */
@FunctionalInterface
public interface BeforeHook {
  /**
   * Returns the arguments to run the call with. An exception blocks the call, and the model reads
   * its message.
   */
  Map<String, @Nullable Object> before(ToolCall call) throws Exception;
}
