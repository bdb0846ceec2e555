package dev.pluginhost.project;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.call.Undelivered;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** The tool calls of one scope that have no answer yet. None is left without one at its close. */
@SuppressWarnings("CollectionUndefinedEquality") // A future is equal to itself alone.
final class OpenCalls {
  /** Servers and plugins end their own calls first, and know better what became of them. */
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private final Set<CompletableFuture<Reply>> open = ConcurrentHashMap.newKeySet();

  CompletableFuture<Reply> add(CompletableFuture<Reply> call) {
    open.add(call);
    Futures.whenDone(call, () -> open.remove(call));
    return call;
  }

  /** Completes when every call has been answered. */
  CompletableFuture<Void> end() {
    return CompletableFuture.allOf(open.toArray(CompletableFuture<?>[]::new))
        .completeOnTimeout(null, PATIENCE.toMillis(), MILLISECONDS)
        .exceptionally(cancelled -> null)
        .thenRun(() -> open.forEach(OpenCalls::cutOff));
  }

  private static void cutOff(CompletableFuture<Reply> call) {
    call.complete(
        Undelivered.MAY_HAVE_RUN.reply(
            true,
            "The host closed the project before the call was answered. The call may have run. Check its effect before you repeat it."));
  }
}
