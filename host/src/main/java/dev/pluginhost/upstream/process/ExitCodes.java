package dev.pluginhost.upstream.process;

/** Waits for children. */
public final class ExitCodes {
  private ExitCodes() {}

  /**
   * Keeps an interrupt for later. {@link Process#onExit} would do that too, but it looks a child
   * that has ended up in {@code /proc}, and waits for ever if that is another container's.
   */
  public static int await(Process child) {
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return child.waitFor();
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
