package dev.pluginhost.serve.endpoint;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.project.Projects;
import dev.pluginhost.project.Toolbox;
import dev.pluginhost.project.Visitor;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The project that serves one {@link Link}. It is kept open and remembered, so that a call need not
 * ask the disk where its agent belongs.
 */
final class Seat {
  /** Hears that trust, the config or the agent's roots have given it another project. */
  @FunctionalInterface
  interface Occupant {
    /** Returns when the project that was left is no longer needed. */
    CompletableFuture<?> moved(Toolbox from, Toolbox to);
  }

  private record Held(Toolbox toolbox, Projects.Use use, Cancellable watch) {}

  private final Projects projects;
  private final Visitor visitor;
  private final Supplier<Path> directory;
  private final Executor executor;
  private volatile @Nullable Held held;
  private boolean left;

  Seat(Projects projects, Visitor visitor, Supplier<Path> directory, Executor executor) {
    this.projects = projects;
    this.visitor = visitor;
    this.directory = directory;
    this.executor = executor;
  }

  Optional<Toolbox> remembered() {
    return Optional.ofNullable(held).map(Held::toolbox);
  }

  /** Looks anew. It reads files on the caller's thread. */
  CompletableFuture<Toolbox> find(Occupant occupant) {
    return completedFuture(directory.get())
        .thenCompose(folder -> projects.ambient(folder, visitor))
        .thenApply(use -> take(use, occupant));
  }

  /** If that fails, the next request that looks says why. */
  void lookAgain(Occupant occupant) {
    executor.execute(() -> Futures.whenDone(find(occupant), () -> {}));
  }

  synchronized void leave() {
    left = true;
    Held last = held;
    if (last != null) {
      last.watch().cancel();
      last.use().close();
    }
  }

  private synchronized Toolbox take(Projects.Use use, Occupant occupant) {
    Toolbox toolbox = use.project().toolbox().behindPrefix();
    Held before = held;
    if (left || (before != null && before.use().project().equals(use.project()))) {
      use.close();
      return toolbox;
    }
    held =
        new Held(
            toolbox,
            use,
            projects.whenMisplaced(use.project(), visitor, () -> lookAgain(occupant)));
    if (before != null) {
      before.watch().cancel();
      Futures.whenDone(occupant.moved(before.toolbox(), toolbox), before.use()::close);
    }
    return toolbox;
  }
}
