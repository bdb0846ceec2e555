package dev.pluginhost.plugin.js.pool;

import dev.pluginhost.plugin.js.protocol.Frame;
import java.io.IOException;

/** Hears one realm. Frames come on the worker's one reading thread, so no method may block. */
public interface RealmListener {
  void onFrame(Frame frame) throws IOException;

  /**
   * The realm is gone.
   *
   * @param blameless whether the plugin may have no part in it, as when a shared worker dies
   */
  void onEnd(String reason, boolean blameless);

  /** Whether the realm is loading or has a call to answer. */
  boolean isWorking();
}
