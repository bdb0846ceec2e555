package dev.pluginhost.serve.endpoint;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.protocol.call.Reply;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The folder that an agent has open, as its roots say. VS Code starts its servers in the home
 * folder, so where {@code attach} runs does not tell.
 */
final class Workspace {
  static final Duration ANSWER_WITHIN = Duration.ofSeconds(5);

  /** Ends with the answer, or with the time for it. */
  private final AtomicReference<@Nullable CompletableFuture<Void>> inquiry =
      new AtomicReference<>();

  private volatile Optional<Path> directory = Optional.empty();
  private volatile boolean stale;

  /** An agent that is {@code resumed} told an earlier host. */
  Workspace(boolean resumed) {
    stale = resumed;
  }

  Optional<Path> directory() {
    return directory;
  }

  boolean isOtherThan(Path folder) {
    return directory.filter(own -> !own.equals(folder)).isPresent();
  }

  /** Whether the agent has had lists for a folder that this does not know. */
  boolean isStale() {
    return stale;
  }

  void onRootsChanged() {
    stale = true;
    inquiry.set(null);
  }

  /** Completes when {@link #directory} is as good as it gets. Only the first caller asks. */
  CompletableFuture<Void> settle(
      Supplier<CompletableFuture<Reply>> roots, Scheduler scheduler, Runnable onMove) {
    CompletableFuture<Void> mine = new CompletableFuture<>();
    CompletableFuture<Void> earlier = inquiry.compareAndExchange(null, mine);
    if (earlier != null) {
      return earlier;
    }
    stale = false;
    Cancellable timer = scheduler.schedule(ANSWER_WITHIN, () -> mine.complete(null));
    Futures.whenDone(
        roots.get(),
        reply -> {
          Optional<Path> before = directory;
          directory = firstFolderIn(reply);
          timer.cancel();
          mine.complete(null);
          if (!directory.equals(before)) {
            onMove.run();
          }
        },
        gone -> mine.complete(null));
    return mine;
  }

  private static Optional<Path> firstFolderIn(Reply reply) {
    return reply instanceof Reply.Result result
        ? result
            .value()
            .path("roots")
            .valueStream()
            .flatMap(root -> folderOf(root).stream())
            .findFirst()
        : Optional.empty();
  }

  private static Optional<Path> folderOf(JsonNode root) {
    try {
      URI uri = new URI(new URI(root.path("uri").asText()).toASCIIString());
      return "file".equals(uri.getScheme())
          ? Optional.of(Path.of(uri).toRealPath()).filter(Files::isDirectory)
          : Optional.empty();
    } catch (URISyntaxException | IOException | IllegalArgumentException notOnThisMachine) {
      return Optional.empty();
    }
  }
}
