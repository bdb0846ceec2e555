package dev.pluginhost.cli.client;

import java.nio.file.Path;

/**
 * A scope that a running host has open.
 *
 * @param client reaches that very scope, and so starts nothing anew
 */
public record OpenScope(Kind kind, Path directory, HostClient client) {
  /** Of several in one directory, the last kind is the likeliest to be what an agent there sees. */
  public enum Kind {
    /** The project in which the host was started. */
    OWN,
    TRUSTED,
    UNTRUSTED,
    BRIDGE
  }
}
