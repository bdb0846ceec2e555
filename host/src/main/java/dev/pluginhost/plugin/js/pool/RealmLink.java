package dev.pluginhost.plugin.js.pool;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.plugin.js.protocol.Frame;
import java.util.concurrent.CompletableFuture;

/** The host's end of one realm in a worker. */
public final class RealmLink {
  private final Worker worker;
  private final int realm;
  private final CompletableFuture<Void> released;

  RealmLink(Worker worker, int realm, CompletableFuture<Void> released) {
    this.released = released;
    this.worker = worker;
    this.realm = realm;
  }

  public Frame frame(Frame.Kind kind, JsonNode payload) {
    return Frame.of(kind, realm, payload);
  }

  /** Does not block. */
  public void send(Frame frame) {
    worker.send(frame);
  }

  public void send(Frame.Kind kind, JsonNode payload) {
    send(frame(kind, payload));
  }

  /** Faster than {@link #send}, for a thread that may block. */
  public void sendNow(Frame frame) {
    worker.sendNow(frame);
  }

  /** Completes once the realm has ended, and holds no port any longer. */
  public CompletableFuture<Void> released() {
    return released.copy();
  }

  /** Ends the realm, whose listener is not told. */
  public void close() {
    worker.close(realm);
  }
}
