package dev.pluginhost.upstream.supervisor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.SerialQueue;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.upstream.connection.FailureException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;

/** Reads one of a connection's lists again after a change or a failure, until that succeeds. */
final class ListRefresher {
  private static final Logger log = MaskedLogger.of(ListRefresher.class);

  /** Bounds the work that a server causes by announcing changes without end. */
  private static final Duration SPACING = Duration.ofMillis(250);

  private final String server;
  private final Supplier<CompletableFuture<List<JsonNode>>> list;
  private final SerialQueue queue;
  private final Outage outage;
  private final Timer timer;
  private final Consumer<List<JsonNode>> onListed;
  private Cancellable listing = Cancellable.NONE;
  private boolean stale;
  private boolean busy;
  private boolean failing;
  private boolean stopped;

  ListRefresher(
      String server,
      Supplier<CompletableFuture<List<JsonNode>>> list,
      SerialQueue queue,
      Timer timer,
      Outage outage,
      Consumer<List<JsonNode>> onListed) {
    this.server = server;
    this.list = list;
    this.queue = queue;
    this.timer = timer;
    this.outage = outage;
    this.onListed = onListed;
  }

  void refresh() {
    queue.assertInside();
    stale = true;
    if (!busy) {
      listIfStale();
    }
  }

  void stop() {
    stopped = true;
    timer.cancel();
    listing.cancel();
  }

  private void listIfStale() {
    busy = stale;
    if (stale) {
      stale = false;
      CompletableFuture<List<JsonNode>> request = list.get();
      listing = () -> request.cancel(true);
      Futures.whenDone(
          request,
          items -> unlessStopped(() -> listed(items)),
          thrown -> unlessStopped(() -> failed(thrown)));
    }
  }

  private void listed(List<JsonNode> items) {
    failing = false;
    outage.end();
    timer.set(SPACING, this::listIfStale);
    onListed.accept(items);
  }

  private void failed(Throwable thrown) {
    if (!failing) {
      log.warn(
          "Server \"{}\" keeps its last list while a new one is retried: {}",
          server,
          FailureException.failureOf(thrown).cause());
    }
    failing = true;
    stale = true;
    timer.set(outage.nextDelay(), this::listIfStale);
  }

  private void unlessStopped(Runnable task) {
    queue.execute(
        () -> {
          if (!stopped) {
            task.run();
          }
        });
  }
}
