package dev.pluginhost.base.masking;

import com.google.common.base.Throwables;
import com.google.common.collect.Sets;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** A copy of a failure, with its frames, causes and suppressed failures, whose words are masked. */
final class MaskedThrowable extends RuntimeException {
  private MaskedThrowable(String description) {
    super(description);
  }

  /** The failure itself, if it holds nothing to mask. */
  static Throwable of(Throwable failure, UnaryOperator<String> mask) {
    boolean clean =
        Throwables.getStackTraceAsString(failure)
            .lines()
            .allMatch(line -> mask.apply(line).equals(line));
    return clean ? failure : copy(failure, mask, Sets.newIdentityHashSet());
  }

  private static Throwable copy(
      Throwable failure, UnaryOperator<String> mask, Set<Throwable> seen) {
    Throwable copy = new MaskedThrowable(mask.apply(failure.toString()));
    copy.setStackTrace(failure.getStackTrace());
    // Causes may form a circle.
    if (seen.add(failure)) {
      Optional.ofNullable(failure.getCause())
          .ifPresent(cause -> copy.initCause(copy(cause, mask, seen)));
      for (Throwable suppressed : failure.getSuppressed()) {
        copy.addSuppressed(copy(suppressed, mask, seen));
      }
    }
    return copy;
  }
}
