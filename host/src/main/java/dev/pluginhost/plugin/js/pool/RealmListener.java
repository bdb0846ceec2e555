package dev.pluginhost.plugin.js.pool;

import dev.pluginhost.plugin.js.protocol.Frame;
import java.io.IOException;

/** Hears one realm. Frames come on the worker's one reading thread, so no method may block. */
public interface RealmListener {
  void onFrame(Frame frame) throws IOException;

  /**
   * The realm is gone.
   *
   * @param withSharedWorker whether a worker went that was not its own, which may be another
   *     plugin's fault
   */
  void onEnd(String reason, boolean withSharedWorker);

  /** Whether the realm is loading or has a call to answer. */
  boolean isWorking();
}
