package dev.pluginhost.plugin;

import dev.pluginhost.protocol.call.Undelivered;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A failure of a call into a plugin that the host itself words, for the model to read. */
public class CallFailure extends Exception {
  private final @Nullable Undelivered outcome;

  /**
   * @param outcome null if the failure is the plugin's own answer
   */
  protected CallFailure(String message, @Nullable Undelivered outcome) {
    super(message, null, false, false);
    this.outcome = outcome;
  }

  /** Whether the plugin's code may have run. Nothing, if it did run and threw this. */
  public static Optional<Undelivered> outcomeOf(Throwable failure) {
    if (failure instanceof CallFailure known) {
      return Optional.ofNullable(known.outcome);
    }
    return failure instanceof TimeoutException
        ? Optional.of(Undelivered.MAY_HAVE_RUN)
        : Optional.empty();
  }
}
