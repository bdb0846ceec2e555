package dev.pluginhost.plugin.js.pool;

import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.plugin.js.protocol.RealmSpec;
import dev.pluginhost.upstream.process.ChildProcess;
import jakarta.inject.Inject;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;

/**
 * Gives each plugin instance a realm in a worker, which starts on first use. All plugins share one
 * until it dies; see {@link Placement}.
 */
public final class WorkerPool {
  private final WorkerCommand command;
  private final Executor executor;
  private final Scheduler scheduler;
  private final ClassArchive archive;
  private final Placement placement;
  private final Map<Placement.Group, Worker> workers = new HashMap<>();

  @Inject
  WorkerPool(WorkerCommand command, ClassArchive archive, Executor executor, Scheduler scheduler) {
    this.command = command;
    this.executor = executor;
    this.scheduler = scheduler;
    this.archive = archive;
    placement = new Placement(scheduler);
  }

  /**
   * Does not wait for the worker to come up.
   *
   * @param plugin the same for every instance of one plugin
   * @param heapMegabytes the heap of a worker that has to be started for it
   */
  public synchronized RealmLink open(
      String plugin, RealmSpec spec, int heapMegabytes, RealmListener listener) throws IOException {
    workers.values().removeIf(Worker::isGone);
    Placement.Group group = placement.groupOf(plugin);
    Optional<RealmLink> link =
        Optional.ofNullable(workers.get(group)).flatMap(it -> it.open(plugin, spec, listener));
    if (link.isPresent()) {
      return link.get();
    }
    ChildProcess process = command.start(WorkerCommand.WORKER, heapMegabytes, archive.options());
    Worker worker =
        new Worker(process, new PipeWire(process.process()), executor, placement, group);
    workers.put(group, worker);
    return worker.start(plugin, spec, listener, scheduler);
  }
}
