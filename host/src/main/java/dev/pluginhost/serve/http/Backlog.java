package dev.pluginhost.serve.http;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * All that waits in the host's memory for clients to read it. Past the limit, the responses that
 * have stood still the longest are given up, so a client that reads does not pay for one that does
 * not. That needs no identity, which a stateless agent lacks.
 *
 * <p>Its monitor also guards each {@link Outflow}.
 */
public final class Backlog {
  /**
   * In bytes. The last message, or else the largest piece, does not count, so one of any size can
   * pass.
   */
  public static final long LIMIT = Math.min(512 << 20, Runtime.getRuntime().maxMemory() / 4);

  /** The one that has stood still the longest comes first. */
  private final Set<Outflow> waiting = new LinkedHashSet<>();

  /** Arrays are equal only to themselves, so a piece that responses share counts once. */
  @SuppressWarnings("ArrayAsKeyOfSetOrMap")
  private final Multiset<byte[]> pieces = HashMultiset.create();

  private final long limit;
  private long bytes;
  private @Nullable CompletableFuture<Void> emptied;

  Backlog(long limit) {
    this.limit = limit;
  }

  /** Returns the responses that were discarded to make room, whose clients must be hung up on. */
  synchronized List<Outflow> hold(Outflow outflow, List<byte[]> message) {
    long before = bytes;
    for (byte[] piece : message) {
      bytes += pieces.add(piece, 1) == 0 ? piece.length : 0;
    }
    long added = bytes - before;
    waiting.add(outflow);
    List<Outflow> discarded = new ArrayList<>();
    while (bytes > limit + added && bytes > limit + largestPiece()) {
      Outflow stillest = waiting.iterator().next();
      stillest.discard();
      discarded.add(stillest);
    }
    return discarded;
  }

  private long largestPiece() {
    return pieces.elementSet().stream().mapToLong(piece -> piece.length).max().orElse(0);
  }

  synchronized void release(byte[] piece) {
    bytes -= pieces.remove(piece, 1) == 1 ? piece.length : 0;
  }

  synchronized void onMoved(Outflow outflow) {
    waiting.remove(outflow);
    waiting.add(outflow);
  }

  synchronized void onEmpty(Outflow outflow) {
    waiting.remove(outflow);
    if (emptied != null && waiting.isEmpty()) {
      emptied.complete(null);
    }
  }

  /** Returns when all has been read, or after {@code patience}. */
  void awaitEmpty(Duration patience) {
    CompletableFuture<Void> empty = new CompletableFuture<>();
    synchronized (this) {
      if (waiting.isEmpty()) {
        return;
      }
      emptied = empty;
    }
    empty.completeOnTimeout(null, patience.toMillis(), MILLISECONDS).join();
  }
}
