package dev.pluginhost.upstream.supervisor;

/** A conversation whose transport can tell whether its agent is still there. */
public interface Presence {
  /** What an agent's stream of notices says of it. */
  enum Sign {
    /** The stream is open. */
    HERE,
    /** It was open, and is no more. */
    GONE,
    /** The agent has never opened one. */
    UNKNOWN
  }

  /** Safe on any thread. */
  Sign sign();
}
