package dev.pluginhost.upstream.supervisor;

import dev.pluginhost.api.transport.TransportProvider;
import dev.pluginhost.base.concurrent.Lifecycle;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.config.Launch;
import dev.pluginhost.config.Setting;
import dev.pluginhost.config.Settings;
import dev.pluginhost.upstream.connection.Connector;
import jakarta.inject.Inject;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.random.RandomGenerator;

/** All running supervisors. Scopes whose entries agree share one, and so one process. */
public final class Supervisors {
  final Connector connector;
  final Scheduler scheduler;
  final RandomGenerator random;
  final StartGate gate;

  private final Map<Key, Shared> running = new HashMap<>();

  @Inject
  public Supervisors(
      Connector connector,
      Scheduler scheduler,
      RandomGenerator random,
      Settings settings,
      Lifecycle lifecycle) {
    this.connector = connector;
    this.scheduler = scheduler;
    this.random = random;
    this.gate = new StartGate(settings.count(Setting.CONCURRENT_STARTS), scheduler);
    lifecycle.onClose(new WakeDetector(scheduler, this::checkAll));
  }

  /**
   * A server that is off until it is configured. {@code onChange} runs on any thread and must not
   * block.
   */
  public ManagedServer manage(String name, Path root, Runnable onChange) {
    return new ManagedServer(name, root, this, onChange);
  }

  /** What is running under this name, for any scope. */
  public List<Launch> launchesOf(String name) {
    synchronized (running) {
      return running.keySet().stream()
          .map(Key::launch)
          .filter(launch -> launch.name().equals(name))
          .toList();
    }
  }

  /** For the host's shutdown, after every server has been told to end. */
  public void awaitClosedTransports() {
    connector.awaitClosedTransports();
  }

  /**
   * What a supervisor is shared by. A reloaded plugin's provider is another one.
   *
   * @param agent the session that has it to itself, or empty
   * @param settings those of the launch, but for when such a process starts and stops
   */
  record Key(
      Launch launch, TransportProvider provider, Path root, String agent, Settings settings) {}

  /** One scope's hold on a supervisor. */
  final class Lease {
    private final Shared shared;
    private final Runnable onChange;

    private Lease(Shared shared, Runnable onChange) {
      this.shared = shared;
      this.onChange = onChange;
    }

    ServerSupervisor supervisor() {
      return shared.supervisor;
    }

    ServerStatus status() {
      return shared.status;
    }

    void release() {
      synchronized (running) {
        if (!shared.leases.remove(this) || !shared.leases.isEmpty()) {
          return;
        }
        running.remove(shared.key);
      }
      shared.supervisor.stop();
    }
  }

  Lease acquire(Key key, boolean toolsKnown, Runnable onChange) {
    Lease lease;
    boolean first;
    synchronized (running) {
      Shared shared = running.computeIfAbsent(key, Shared::new);
      first = shared.leases.isEmpty();
      lease = new Lease(shared, onChange);
      shared.leases.add(lease);
    }
    if (first) {
      lease.supervisor().start(toolsKnown);
    }
    return lease;
  }

  private void checkAll() {
    List<Shared> all;
    synchronized (running) {
      all = List.copyOf(running.values());
    }
    all.forEach(shared -> shared.supervisor.checkNow());
  }

  private final class Shared {
    final Key key;
    final ServerSupervisor supervisor;
    final List<Lease> leases = new CopyOnWriteArrayList<>();
    final StatusLog log;
    volatile ServerStatus status = ServerStatus.of(ServerState.PENDING, Optional.empty());

    Shared(Key key) {
      this.key = key;
      log = new StatusLog(key.launch().name());
      supervisor = new ServerSupervisor(key, Supervisors.this, this::publish);
    }

    private void publish(ServerStatus next) {
      status = next;
      log.record(next);
      leases.forEach(lease -> lease.onChange.run());
    }
  }
}
