package dev.pluginhost.plugin;

import dev.pluginhost.api.ToolCall;
import java.util.List;

/** A plugin's hooks around an agent's conversation. Each edits a list of texts for the model. */
public interface ChatHooks {
  /** Which texts a hook edits. */
  enum Kind {
    /** The person's prompt, and what goes with it. */
    MESSAGE,
    /** Standing instructions. */
    SYSTEM,
    /** What a summary of the conversation should keep. */
    COMPACTION
  }

  /** A plugin means to stop the person's prompt. Any other failure of a hook stops nothing. */
  final class RefusalException extends Exception {
    public RefusalException(String reason) {
      super(reason);
    }
  }

  boolean has(Kind kind);

  /** Whether the plugin's own code hears events, and not only the runtime around it. */
  boolean hearsEvents();

  /** Blocks. The arguments of {@code call} hold the agent's {@code model}, if that is known. */
  List<String> edit(Kind kind, List<String> texts, ToolCall call) throws Exception;
}
