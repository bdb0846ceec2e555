package dev.pluginhost.plugin.js;

import dev.pluginhost.plugin.CallFailure;
import dev.pluginhost.protocol.call.Undelivered;
import org.jspecify.annotations.Nullable;

/** A plugin's script failed or went away. The message is what the model gets to read. */
final class ScriptException extends CallFailure {
  private final boolean blameless;

  /** The script's own answer. */
  ScriptException(String message) {
    this(message, null, false);
  }

  private ScriptException(String message, @Nullable Undelivered outcome, boolean blameless) {
    super(message, outcome);
    this.blameless = blameless;
  }

  /** The request never reached the script. */
  static ScriptException notRun(String reason) {
    return new ScriptException(reason, Undelivered.NOT_RUN, false);
  }

  /** The script ended before it had answered. */
  static ScriptException cutOff(String reason, boolean blameless) {
    return new ScriptException(reason, Undelivered.MAY_HAVE_RUN, blameless);
  }

  /** Whether the plugin may have no part in it, so that another load is worth trying. */
  boolean blameless() {
    return blameless;
  }
}
