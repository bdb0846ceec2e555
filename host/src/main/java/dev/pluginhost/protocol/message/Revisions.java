package dev.pluginhost.protocol.message;

import java.util.List;

/** The MCP revisions that the host speaks, with servers and with agents. */
public final class Revisions {
  /** The stateless revision, in which every request carries what a handshake used to settle. */
  public static final String MODERN = "2026-07-28";

  public static final String LATEST = "2025-11-25";

  /** The revisions that open with {@code initialize}, the latest first. */
  public static final List<String> LEGACY =
      List.of(LATEST, "2025-06-18", "2025-03-26", "2024-11-05");

  /** Early servers name this draft, which the host speaks as it does 2024-11-05. */
  private static final String FIRST_DRAFT = "2024-10-07";

  private Revisions() {}

  /** Whether the host can go on with a server that answers {@code initialize} with this. */
  public static boolean suitsSession(String revision) {
    return LEGACY.contains(revision) || revision.equals(FIRST_DRAFT);
  }
}
