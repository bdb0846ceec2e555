package dev.pluginhost.protocol.call;

import com.google.common.collect.Comparators;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Scheduler;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * The time that one call has for all its stages. It sets no timer of its own: the stage that is
 * waiting does, since only that stage can say where the call was stuck and whether it may have run.
 */
public final class Deadline {
  private final Scheduler clock;
  private final Duration arrived;
  private final Limit timeout;
  private final Limit cap;
  private volatile Duration due;

  /** A length of time, and the setting that gave it. */
  public record Limit(Duration length, String setting) {}

  /** For a call that came when {@code clock} showed {@code arrived}. */
  public Deadline(Scheduler clock, Duration arrived, Limit timeout, Limit cap) {
    this.clock = clock;
    this.arrived = arrived;
    this.timeout = timeout;
    this.cap = cap.length().compareTo(timeout.length()) > 0 ? cap : timeout;
    this.due = timeout.length();
  }

  public Duration age() {
    return clock.elapsed().minus(arrived);
  }

  /** Zero once it has passed. */
  public Duration remaining() {
    return Comparators.max(Duration.ZERO, due.minus(age()));
  }

  public boolean hasPassed() {
    return remaining().isZero();
  }

  /** Progress gives the call its whole timeout again, as far as the cap allows. */
  public void restart() {
    due = Comparators.min(age().plus(timeout.length()), cap.length());
  }

  /** Gives back the time that has passed since the call had this age, as far as the cap allows. */
  void giveBackSince(Duration earlierAge) {
    due = Comparators.min(due.plus(age().minus(earlierAge)), cap.length());
  }

  /** Its length and the setting behind it, to follow "within". */
  public String describe() {
    return due.equals(cap.length()) && !cap.equals(timeout)
        ? "the call's cap of %d ms (pluginHost.%s)"
            .formatted(cap.length().toMillis(), cap.setting())
        : "the call's deadline of %d ms (timeout, or pluginHost.%s)"
            .formatted(timeout.length().toMillis(), timeout.setting());
  }

  /** Words an expiry before the tool was reached. {@code where} follows "It was". */
  public String missed(String where) {
    return "The call did not run, since it did not reach its tool within %s. It was %s."
        .formatted(describe(), where);
  }

  /** Ends as {@code work} does, or else with {@code late} at the deadline, which cancels it. */
  public <T> CompletableFuture<T> limit(CompletableFuture<T> work, Supplier<T> late) {
    if (work.isDone()) {
      return work;
    }
    CompletableFuture<T> outcome = new CompletableFuture<>();
    Futures.forward(work, outcome);
    watch(
        outcome,
        () -> {
          outcome.complete(late.get());
          work.cancel(true);
        });
    return outcome;
  }

  /** Runs {@code expire}, which must not block, at the deadline unless {@code work} is done. */
  public void watch(CompletableFuture<?> work, Runnable expire) {
    Watch watch = new Watch(work, expire);
    watch.arm();
    Futures.whenDone(work, watch::disarm);
  }

  /** Progress moves no timer. One that finds time left is set again. */
  private final class Watch {
    private final CompletableFuture<?> work;
    private final Runnable expire;
    private Cancellable timer = Cancellable.NONE;

    Watch(CompletableFuture<?> work, Runnable expire) {
      this.work = work;
      this.expire = expire;
    }

    synchronized void arm() {
      if (!work.isDone()) {
        timer = clock.schedule(remaining(), this::check);
      }
    }

    synchronized void disarm() {
      timer.cancel();
    }

    private void check() {
      if (!hasPassed()) {
        arm();
      } else if (!work.isDone()) {
        expire.run();
      }
    }
  }
}
