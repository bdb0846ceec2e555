package dev.pluginhost.upstream.connection;

import dev.pluginhost.base.platform.Text;

/** Carries a {@link Failure} through a future. */
public final class FailureException extends RuntimeException {
  private final Failure failure;

  FailureException(Failure failure) {
    super(failure.cause(), null, false, false);
    this.failure = failure;
  }

  public static Failure failureOf(Throwable thrown) {
    return thrown instanceof FailureException known ? known.failure : Failure.of(Text.of(thrown));
  }
}
