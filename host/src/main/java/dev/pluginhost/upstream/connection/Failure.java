package dev.pluginhost.upstream.connection;

import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;

/**
 * Why a connection, an attempt or a request failed, with secrets masked.
 *
 * @param lastWords the last lines that the server wrote for people, mostly to stderr
 * @param retryAfter how long the server asked to be left alone
 */
public record Failure(
    String cause,
    OptionalInt exitCode,
    List<String> lastWords,
    boolean needsAuth,
    Duration retryAfter) {
  public static Failure of(String cause) {
    return new Failure(cause, OptionalInt.empty(), List.of(), false, Duration.ZERO);
  }

  /** Cause and last words. Several lines stay lines, since they may be a stack or a code frame. */
  public String describe() {
    return lastWords.isEmpty()
        ? cause
        : cause
            + "; its last output:"
            + (lastWords.size() == 1 ? " " : "\n")
            + String.join("\n", lastWords);
  }
}
