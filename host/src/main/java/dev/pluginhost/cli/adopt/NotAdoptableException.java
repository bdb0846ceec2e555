package dev.pluginhost.cli.adopt;

/** The host could not run a server as its agent does, so it stays there. The message says why. */
public final class NotAdoptableException extends Exception {
  public NotAdoptableException(String reason) {
    super(reason, null, false, false);
  }
}
