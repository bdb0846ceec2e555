package dev.pluginhost.upstream.supervisor;

import com.google.common.base.Ascii;

/** Where a server stands. */
public enum ServerState {
  /** The first attempt is under way. */
  PENDING,
  CONNECTED,
  /** Dropped, or not reached yet, and retrying. */
  DEGRADED,
  /** Not running on purpose; a call starts it. */
  IDLE,
  NEEDS_AUTH,
  DISABLED,
  /** Its entry is wrong in a way that no retry can mend. */
  FAILED;

  public boolean listsTools() {
    return this != DISABLED && this != FAILED;
  }

  /** The name in the API and the log. */
  public String label() {
    return Ascii.toLowerCase(name());
  }
}
