package dev.pluginhost.upstream.process;

import static java.util.stream.Collectors.toSet;

import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Lifecycle;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.config.Setting;
import dev.pluginhost.config.Settings;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Starts the host's children, and ends those that are left when the host stops. */
public final class ChildProcesses implements AutoCloseable {
  private static final Duration TRACKING_INTERVAL = Duration.ofSeconds(1);

  private final Environment host;
  private final Settings settings;
  private final Scheduler scheduler;
  private final Executor executor;
  private final ProcessLedger ledger;
  private final Optional<Path> setsid;
  private final Set<ChildProcess> running = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean tracking = new AtomicBoolean();

  /** Starts share it and closing takes it whole, so that no child starts unseen behind a close. */
  private final ReadWriteLock starting = new ReentrantReadWriteLock();

  private boolean closed;

  @Inject
  public ChildProcesses(
      Environment host,
      Settings settings,
      Scheduler scheduler,
      Executor executor,
      Lifecycle lifecycle) {
    this.host = host;
    this.settings = settings;
    this.scheduler = scheduler;
    this.executor = executor;
    ledger = new ProcessLedger(host.state(), ProcessId.current());
    setsid = ProcessTable.CURRENT == ProcessTable.JDK ? Optional.empty() : Programs.setsid(host);
    lifecycle.onClose(this);
    executor.execute(
        () -> ledger.reapers(settings.duration(Setting.KILL_AFTER)).forEach(executor::execute));
  }

  /**
   * Starts {@code command} with exactly this environment, in a process group of its own if it can.
   */
  public ChildProcess start(List<String> command, Path directory, Map<String, String> variables)
      throws IOException {
    if (!Files.isDirectory(directory)) {
      throw new IOException("the working directory " + directory + " does not exist");
    }
    String mark = Long.toHexString(ThreadLocalRandom.current().nextLong());
    Environment environment =
        new Environment(variables, directory, host.os()).with(Map.of(Family.MARK_VARIABLE, mark));
    List<String> line = new ArrayList<>(Programs.commandLine(command, environment));
    setsid.ifPresent(program -> line.add(0, program.toString()));
    ProcessBuilder builder = new ProcessBuilder(line).directory(directory.toFile());
    builder.environment().clear();
    builder.environment().putAll(environment.variables());

    starting.readLock().lock();
    try {
      if (closed) {
        throw new IOException("the host is stopping");
      }
      ChildProcess child =
          new ChildProcess(builder.start(), mark, setsid.isPresent(), ledger, executor, settings);
      running.add(child);
      Futures.whenDone(child.ended(), () -> running.remove(child));
      if (setsid.isEmpty() && tracking.compareAndSet(false, true)) {
        trackLater(Set.of());
      }
      return child;
    } finally {
      starting.readLock().unlock();
    }
  }

  /** A look at the table is dear on Windows, so one look serves all while nothing changes. */
  private void track(Set<ProcessHandle> before) {
    Set<ProcessHandle> now =
        ProcessTable.CURRENT.descendants(ProcessHandle.current()).collect(toSet());
    if (!now.equals(before)) {
      running.forEach(ChildProcess::noteDescendants);
    }
    tracking.set(false);
    if (!running.isEmpty() && tracking.compareAndSet(false, true)) {
      trackLater(now);
    }
  }

  private void trackLater(Set<ProcessHandle> seen) {
    scheduler.schedule(TRACKING_INTERVAL, () -> executor.execute(() -> track(seen)));
  }

  @Override
  public void close() {
    starting.writeLock().lock();
    try {
      closed = true;
    } finally {
      starting.writeLock().unlock();
    }
    running.forEach(ChildProcess::end);
    running.forEach(child -> child.ended().join());
  }
}
