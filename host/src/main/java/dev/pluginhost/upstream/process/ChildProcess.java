package dev.pluginhost.upstream.process;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.pluginhost.config.Setting;
import dev.pluginhost.config.Settings;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;

/** A running child, and the means to end it together with all that it started. */
public final class ChildProcess {
  private final Process process;
  private final String mark;
  private final ProcessLedger ledger;
  private final Executor executor;
  private final Settings settings;
  private final AtomicBoolean ending = new AtomicBoolean();
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private Family family;
  private volatile boolean inputClosed;

  ChildProcess(
      Process process,
      String mark,
      boolean leadsGroup,
      ProcessLedger ledger,
      Executor executor,
      Settings settings) {
    this.process = process;
    this.mark = mark;
    this.ledger = ledger;
    this.executor = executor;
    this.settings = settings;
    family = Family.of(process, mark, leadsGroup);
    ledger.record(mark, family);
  }

  public Process process() {
    return process;
  }

  /** Closes standard input, then sends TERM, then KILL. Returns at once. */
  public void end() {
    if (ending.compareAndSet(false, true)) {
      executor.execute(this::endFamily);
    }
  }

  CompletableFuture<Void> ended() {
    return ended;
  }

  /** Notes the descendants, since those of a dead parent cannot be found. */
  synchronized Family noteDescendants() {
    if (family instanceof Family.Tracked known && !ended.isDone()) {
      Family.Tracked now = Family.Tracked.of(process.toHandle());
      // One that leaves the tree while the server runs has detached itself. Later it is an orphan.
      Family seen = inputClosed ? now.with(known) : now;
      if (process.isAlive() && !seen.equals(family)) {
        family = seen;
        ledger.record(mark, family);
      }
    }
    return family;
  }

  private void endFamily() {
    try {
      noteDescendants();
      inputClosed = true;
      // Closing waits for a write that is stuck, which only the signals below can free.
      executor.execute(this::closeInput);
      try {
        process.waitFor(settings.duration(Setting.TERM_AFTER).toMillis(), MILLISECONDS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
      noteDescendants().end(settings.duration(Setting.KILL_AFTER));
      ledger.forget(mark);
    } finally {
      ended.complete(null);
    }
  }

  private void closeInput() {
    try {
      process.getOutputStream().close();
    } catch (IOException alreadyBroken) {
      // The child has closed its end, which is all that was wanted.
    }
  }
}
