package dev.pluginhost.base.concurrent;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.pluginhost.base.masking.MaskedLogger;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * What {@link CompletableFuture} leaves out: failures that are seen, and cancellation that spreads.
 * Every call passes through here dozens of times, so each step makes as few objects as it can.
 */
@SuppressWarnings("FutureReturnValueIgnored") // The stages that are dropped cannot fail.
public final class Futures {
  private static final Logger log = MaskedLogger.of(Futures.class);

  private Futures() {}

  /** Runs one of two actions when {@code future} is done. A fault in the action is logged. */
  public static <T> void whenDone(
      CompletionStage<T> future, Consumer<? super T> onValue, Consumer<Throwable> onFailure) {
    future.whenComplete(
        new Callback<T>() {
          @Override
          void run(T value, @Nullable Throwable failure) {
            if (failure == null) {
              onValue.accept(value);
            } else {
              onFailure.accept(unwrap(failure));
            }
          }
        });
  }

  /** Runs {@code action} when {@code future} is done, however it ended. */
  public static void whenDone(CompletionStage<?> future, Runnable action) {
    future.whenComplete(
        new Callback<Object>() {
          @Override
          void run(Object value, @Nullable Throwable failure) {
            action.run();
          }
        });
  }

  public static void whenCancelled(CompletableFuture<?> future, Runnable action) {
    future.whenComplete(
        new Callback<Object>() {
          @Override
          void run(Object value, @Nullable Throwable failure) {
            if (future.isCancelled()) {
              action.run();
            }
          }
        });
  }

  /** As {@code thenCompose}, but cancelling the result cancels whichever step is under way. */
  public static <T, R> CompletableFuture<R> then(
      CompletableFuture<T> first, Function<? super T, CompletableFuture<R>> next) {
    if (first.isDone() && !first.isCompletedExceptionally()) {
      try {
        return next.apply(first.join());
      } catch (RuntimeException | Error e) {
        return CompletableFuture.failedFuture(e);
      }
    }
    Sequel<T, R> sequel = new Sequel<>(first, next);
    first.whenComplete(sequel);
    return sequel;
  }

  /** As {@code thenApply}, but cancelling the result cancels {@code first}. */
  public static <T, R> CompletableFuture<R> map(
      CompletableFuture<T> first, Function<? super T, R> function) {
    return then(first, value -> completedFuture(function.apply(value)));
  }

  /** Ends {@code target} as {@code source} ends, and cancels the source with the target. */
  public static <T> void forward(CompletableFuture<T> source, CompletableFuture<T> target) {
    if (source.isDone() && !source.isCompletedExceptionally()) {
      target.complete(source.join());
      return;
    }
    whenCancelled(target, () -> source.cancel(true));
    whenDone(source, target::complete, target::completeExceptionally);
  }

  /** The failure itself, without the wrappers that futures put around it. */
  public static Throwable unwrap(Throwable failure) {
    Throwable cause = failure.getCause();
    boolean wrapper =
        failure instanceof CompletionException || failure instanceof ExecutionException;
    return wrapper && cause != null ? unwrap(cause) : failure;
  }

  /** An action whose own fault would otherwise vanish in a future that nobody reads. */
  private abstract static class Callback<T> implements BiConsumer<T, @Nullable Throwable> {
    abstract void run(T value, @Nullable Throwable failure);

    @Override
    public final void accept(T value, @Nullable Throwable failure) {
      try {
        run(value, failure);
      } catch (RuntimeException | Error e) {
        log.error("An internal callback failed", e);
      }
    }
  }

  /** The outcome of the step that follows {@code first}. */
  private static final class Sequel<T, R> extends CompletableFuture<R>
      implements BiConsumer<T, @Nullable Throwable> {
    private final CompletableFuture<T> first;
    private final Function<? super T, CompletableFuture<R>> next;

    Sequel(CompletableFuture<T> first, Function<? super T, CompletableFuture<R>> next) {
      this.first = first;
      this.next = next;
    }

    @Override
    public void accept(T value, @Nullable Throwable failure) {
      try {
        if (failure != null) {
          completeExceptionally(unwrap(failure));
        } else if (!isDone()) {
          forward(next.apply(value), this);
        }
      } catch (RuntimeException | Error e) {
        completeExceptionally(e);
      }
    }

    @Override
    public boolean cancel(boolean mayInterrupt) {
      boolean cancelled = super.cancel(mayInterrupt);
      if (cancelled) {
        first.cancel(true);
      }
      return cancelled;
    }
  }
}
