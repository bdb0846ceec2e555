package dev.pluginhost.project;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A project's latest view, whether it is behind, and who waits for a later one. Any thread may read
 * it and count a change. The rest belongs to the project's queue.
 */
final class Views {
  private record Published(ProjectView view, long changes) {}

  private record Waiter(Predicate<ProjectView> condition, CompletableFuture<ProjectView> view) {}

  private final AtomicLong changes = new AtomicLong();
  private final List<Waiter> waiters = new ArrayList<>();
  private volatile @Nullable Published published;

  long countChange() {
    return changes.incrementAndGet();
  }

  Optional<ProjectView> latest() {
    return Optional.ofNullable(published).map(Published::view);
  }

  /** The latest view, unless something has changed since. */
  @Nullable ProjectView current() {
    Published last = published;
    return last != null && last.changes() == changes.get() ? last.view() : null;
  }

  /** A change that comes while {@code next} is at work leaves its view behind at once. */
  ProjectView publish(Supplier<ProjectView> next) {
    long upTo = changes.get();
    ProjectView view = next.get();
    published = new Published(view, upTo);
    return view;
  }

  void withdraw() {
    published = null;
  }

  void await(Predicate<ProjectView> condition, CompletableFuture<ProjectView> view) {
    waiters.add(new Waiter(condition, view));
  }

  void offerToWaiters(ProjectView view) {
    waiters.removeIf(
        waiter ->
            waiter.view().isDone()
                || (waiter.condition().test(view) && waiter.view().complete(view)));
  }

  void refuseWaiters(Supplier<ProjectException> reason) {
    waiters.forEach(waiter -> waiter.view().completeExceptionally(reason.get()));
    waiters.clear();
  }
}
