package dev.pluginhost.upstream.connection;

import static java.util.Objects.requireNonNull;

import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.api.transport.SendOutcome;
import dev.pluginhost.api.transport.Transport;
import dev.pluginhost.api.transport.TransportListener;
import dev.pluginhost.api.transport.TransportProvider;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.platform.Text;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;

/**
 * A transport on its way: opened on a thread that may block, and closed even if it arrives too
 * late.
 */
final class Opening {
  private final Connector connector;
  private final CompletableFuture<Transport> transport = new CompletableFuture<>();
  private final FutureTask<Void> task;

  Opening(
      TransportProvider provider,
      Endpoint endpoint,
      TransportListener listener,
      Connector connector) {
    this.connector = connector;
    this.task = new FutureTask<>(() -> open(provider, endpoint, listener), null);
  }

  CompletableFuture<Transport> start() {
    connector.executor.execute(task);
    return transport.copy();
  }

  /**
   * Only for use once it is open. A transport that throws has given no verdict, so the message
   * counts as maybe sent.
   */
  CompletableFuture<SendOutcome> send(byte[] message) {
    CompletableFuture<SendOutcome> verdict = new CompletableFuture<>();
    Consumer<Throwable> broken =
        thrown -> verdict.complete(new SendOutcome.MaybeSent(Text.of(thrown)));
    try {
      CompletableFuture<SendOutcome> sending = transport.join().send(message);
      Futures.whenDone(sending, verdict::complete, broken);
      Futures.whenCancelled(verdict, () -> sending.cancel(true));
    } catch (RuntimeException | LinkageError e) {
      broken.accept(e);
    }
    return verdict;
  }

  /** A server may speak before its provider has returned. */
  void whenOpen(Runnable action) {
    Futures.whenDone(transport, opened -> action.run(), neverOpened -> {});
  }

  void close() {
    if (transport.cancel(false)) {
      task.cancel(true);
    } else if (!transport.isCompletedExceptionally()) {
      connector.closeInBackground(transport.join());
    }
  }

  private void open(TransportProvider provider, Endpoint endpoint, TransportListener listener) {
    try {
      Transport opened =
          requireNonNull(provider.open(endpoint, listener), "the transport provider returned null");
      if (!transport.complete(opened)) {
        connector.closeInBackground(opened);
      }
    } catch (IOException
        | InterruptedException
        | RuntimeException
        | LinkageError
        | AssertionError
        | StackOverflowError e) {
      // A plugin's provider may throw anything, and that is only a failed attempt.
      transport.completeExceptionally(e);
    }
  }
}
