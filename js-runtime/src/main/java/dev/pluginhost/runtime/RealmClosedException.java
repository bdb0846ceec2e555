package dev.pluginhost.runtime;

import org.jspecify.annotations.Nullable;

/** The realm closed before the work was done. */
public final class RealmClosedException extends RuntimeException {
  RealmClosedException(String realm, @Nullable Throwable bootFailure) {
    super(
        "The JavaScript realm of "
            + realm
            + (bootFailure == null ? " is closed" : " could not start: " + bootFailure),
        bootFailure);
  }
}
