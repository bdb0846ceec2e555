package dev.pluginhost.serve.activity;

import com.google.common.primitives.ImmutableDoubleArray;
import java.time.Duration;
import java.util.Arrays;

/**
 * Durations, counted in fixed buckets. It stands in for a metrics library's timer, so that a host
 * which nobody scrapes never loads one. Not thread-safe; readers get a copy.
 */
public final class Histogram {
  /** The upper bound of each bucket, in seconds. */
  public static final ImmutableDoubleArray BOUNDS =
      ImmutableDoubleArray.of(
          0.001,
          0.0025,
          0.005,
          0.01,
          0.025,
          0.05,
          0.1,
          0.25,
          0.5,
          1,
          2.5,
          5,
          10,
          30,
          60,
          300,
          3600,
          Double.POSITIVE_INFINITY);

  private long[] counts = new long[BOUNDS.length()];
  private double sum;
  private double shortest = Double.POSITIVE_INFINITY;
  private double longest;

  /** How many durations fell into each bucket and no lower one. */
  public long[] counts() {
    return counts.clone();
  }

  public long count() {
    return Arrays.stream(counts).sum();
  }

  public double sumSeconds() {
    return sum;
  }

  /** An estimate, as if each bucket were evenly filled; 0 without any duration. */
  public double quantileSeconds(double quantile) {
    double rank = quantile * count();
    long below = 0;
    for (int bucket = 0; bucket < counts.length; below += counts[bucket++]) {
      if (counts[bucket] > 0 && below + counts[bucket] >= rank) {
        double from = Math.max(shortest, bucket == 0 ? 0 : BOUNDS.get(bucket - 1));
        double to = Math.min(longest, BOUNDS.get(bucket));
        return from + (to - from) * (rank - below) / counts[bucket];
      }
    }
    return 0;
  }

  void add(Duration duration) {
    double seconds = Math.max(0, duration.toNanos()) / 1e9;
    int bucket = 0;
    while (seconds > BOUNDS.get(bucket)) {
      bucket++;
    }
    counts[bucket]++;
    sum += seconds;
    shortest = Math.min(shortest, seconds);
    longest = Math.max(longest, seconds);
  }

  Histogram copy() {
    Histogram copy = new Histogram();
    copy.counts = counts();
    copy.sum = sum;
    copy.shortest = shortest;
    copy.longest = longest;
    return copy;
  }
}
