package dev.pluginhost.plugin.js;

import dev.pluginhost.plugin.CallFailure;
import dev.pluginhost.protocol.call.Undelivered;
import org.jspecify.annotations.Nullable;

/** A plugin's script failed or went away. The message is what the model gets to read. */
final class ScriptException extends CallFailure {
  private final boolean withSharedWorker;

  /** The script's own answer. */
  ScriptException(String message) {
    this(message, null, false);
  }

  private ScriptException(String message, @Nullable Undelivered outcome, boolean withSharedWorker) {
    super(message, outcome);
    this.withSharedWorker = withSharedWorker;
  }

  /** The request never reached the script. */
  static ScriptException notRun(String reason) {
    return new ScriptException(reason, Undelivered.NOT_RUN, false);
  }

  /** The script ended before it had answered. */
  static ScriptException cutOff(String reason, boolean withSharedWorker) {
    return new ScriptException(reason, Undelivered.MAY_HAVE_RUN, withSharedWorker);
  }

  /** Whether a worker went that was not its own, which may be another plugin's fault. */
  boolean withSharedWorker() {
    return withSharedWorker;
  }
}
