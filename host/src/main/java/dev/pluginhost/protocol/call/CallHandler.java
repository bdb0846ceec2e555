package dev.pluginhost.protocol.call;

import java.util.concurrent.CompletableFuture;

/** A stage that a call passes through, or the tool at the end. */
@FunctionalInterface
public interface CallHandler {
  /** Does not block. Cancelling the future cancels the call. */
  CompletableFuture<Reply> call(Invocation invocation);
}
