package dev.pluginhost.serve.http;

import java.util.Optional;

/** Counts what keeps the host in use, and turns work away once the host is ending. */
public interface Admission {
  /**
   * What to run when the work is over; nothing if the host is ending.
   *
   * @param isCall whether a host that has been replaced must wait for it
   */
  Optional<Runnable> admit(boolean isCall);
}
