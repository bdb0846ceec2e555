package dev.pluginhost.serve.activity;

import com.google.common.base.Ascii;
import dev.pluginhost.project.CallReport;

/** The calls of one server or plugin so far. Not thread-safe; readers get a copy. */
public final class CallTotals {
  private final long[] byOutcome;
  private final Histogram latency;
  private final Histogram hooks;

  CallTotals() {
    this(new long[CallReport.Outcome.values().length], new Histogram(), new Histogram());
  }

  private CallTotals(long[] byOutcome, Histogram latency, Histogram hooks) {
    this.byOutcome = byOutcome;
    this.latency = latency;
    this.hooks = hooks;
  }

  /** The name of an outcome on the dashboard and in metrics. */
  public static String label(CallReport.Outcome outcome) {
    return Ascii.toLowerCase(outcome.name());
  }

  public long count(CallReport.Outcome outcome) {
    return byOutcome[indexOf(outcome)];
  }

  /** Whole calls, with their hooks and any wait for a connection. */
  public Histogram latency() {
    return latency;
  }

  /** The part of each call that was spent in hooks. */
  public Histogram hooks() {
    return hooks;
  }

  void add(CallReport call) {
    byOutcome[indexOf(call.outcome())]++;
    latency.add(call.duration());
    hooks.add(call.inHooks());
  }

  CallTotals copy() {
    return new CallTotals(byOutcome.clone(), latency.copy(), hooks.copy());
  }

  @SuppressWarnings("EnumOrdinal") // The index is never stored, and a call boxes no number.
  private static int indexOf(CallReport.Outcome outcome) {
    return outcome.ordinal();
  }
}
