package dev.pluginhost.plugin.js;

import java.util.concurrent.atomic.AtomicLong;

/** An amount of which parts are taken and given back, by any thread. */
final class Allowance {
  private final long total;
  private final AtomicLong taken = new AtomicLong();

  Allowance(long total) {
    this.total = total;
  }

  long total() {
    return total;
  }

  /** Takes nothing unless all of it is there. */
  boolean tryTake(long amount) {
    return taken.getAndUpdate(now -> now + amount > total ? now : now + amount) + amount <= total;
  }

  void giveBack(long amount) {
    taken.addAndGet(-amount);
  }
}
