package dev.pluginhost.cli.client;

/** Ends a command with one line on stderr and an exit code. */
public final class CommandException extends RuntimeException {
  public static final int FAILED = 1;
  public static final int USAGE = 2;
  public static final int NO_HOST = 3;

  private final int exitCode;

  public CommandException(int exitCode, String message) {
    super(message, null, false, false);
    this.exitCode = exitCode;
  }

  public int exitCode() {
    return exitCode;
  }
}
