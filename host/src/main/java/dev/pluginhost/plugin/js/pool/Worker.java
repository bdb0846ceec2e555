package dev.pluginhost.plugin.js.pool;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.google.common.cache.CacheBuilder;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.concurrent.SerialQueue;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.plugin.js.protocol.Frame;
import dev.pluginhost.plugin.js.protocol.RealmSpec;
import dev.pluginhost.upstream.process.ChildProcess;
import java.io.BufferedReader;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** One worker process and the realms in it. */
final class Worker {
  private static final Logger log = MaskedLogger.of(Worker.class);
  private static final int MAX_UNANSWERED_PINGS = 30;
  private static final int START_UP_GRACE_PINGS = 90;
  private static final int MAX_IDLE_CHECKS = 5;
  private static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);

  private record Tenant(String plugin, RealmListener listener) {}

  private final ChildProcess child;
  private final Process process;
  private final Wire wire;
  private final Executor executor;
  private final Placement placement;
  private final Placement.Group group;
  private final SerialQueue writing = new SerialQueue();
  private final Queue<Frame> outbox = new ConcurrentLinkedQueue<>();
  private final Map<Integer, Tenant> tenants = new ConcurrentHashMap<>();

  /** Of each realm that may still hold a port or a child. */
  private final Map<Integer, CompletableFuture<Void>> releases = new ConcurrentHashMap<>();

  /** A realm is reported stuck within seconds of its end, so the latest are enough. */
  private final Map<Integer, String> formerTenants =
      CacheBuilder.newBuilder().maximumSize(1000).<Integer, String>build().asMap();

  private final AtomicInteger unansweredPings = new AtomicInteger(-START_UP_GRACE_PINGS);

  private volatile String lastError = "";
  private volatile @Nullable String stoppedFor;
  private int lastRealm;
  private int idleChecks;
  private boolean accepting = true;
  private boolean tainted;

  Worker(
      ChildProcess child,
      Wire wire,
      Executor executor,
      Placement placement,
      Placement.Group group) {
    this.child = child;
    this.process = child.process();
    this.wire = wire;
    this.executor = executor;
    this.placement = placement;
    this.group = group;
  }

  /** Opens the first realm, and from then on reads from the worker and checks it. */
  RealmLink start(String plugin, RealmSpec spec, RealmListener listener, Scheduler scheduler)
      throws IOException {
    Optional<RealmLink> link = open(plugin, spec, listener);
    listen();
    checkLater(scheduler);
    return link.orElseThrow(() -> new IOException("its worker exited at once"));
  }

  void listen() {
    executor.execute(this::readFrames);
    executor.execute(this::readErrors);
  }

  /** Nothing, if this worker is gone or about to go. */
  synchronized Optional<RealmLink> open(String plugin, RealmSpec spec, RealmListener listener) {
    if (!accepting || !process.isAlive()) {
      return Optional.empty();
    }
    int realm = ++lastRealm;
    tenants.put(realm, new Tenant(plugin, listener));
    send(Frame.of(Frame.Kind.OPEN, realm, spec.toJson()));
    CompletableFuture<Void> released = new CompletableFuture<>();
    releases.put(realm, released);
    return Optional.of(new RealmLink(this, realm, released));
  }

  boolean isGone() {
    return !process.isAlive();
  }

  void close(int realm) {
    if (evict(realm) != null) {
      send(Frame.of(Frame.Kind.CLOSE, realm));
    }
  }

  /** Writes on another thread, since a worker that has stopped reading must hold nobody up. */
  void send(Frame frame) {
    outbox.add(frame);
    executor.execute(() -> writing.execute(this::drainOutbox));
  }

  /** Saves a change of threads. It blocks at most until the health check ends the worker. */
  void sendNow(Frame frame) {
    if (wire.survivesInterrupts()) {
      outbox.add(frame);
      writing.execute(this::drainOutbox);
    } else {
      send(frame);
    }
  }

  /**
   * The health check, due once a second. It counts checks, so that a machine's sleep is no fault.
   *
   * @return whether the worker still runs
   */
  synchronized boolean check() {
    idleChecks = tenants.isEmpty() ? idleChecks + 1 : 0;
    if (unansweredPings.incrementAndGet() > MAX_UNANSWERED_PINGS) {
      stop("its worker had stopped answering");
    } else if (idleChecks == MAX_IDLE_CHECKS) {
      stop("its worker was idle");
    } else if (tainted && tenants.values().stream().noneMatch(it -> it.listener().isWorking())) {
      stop("its worker was replaced, since a plugin in it could not be stopped");
    } else {
      send(Frame.of(Frame.Kind.PING, 0));
    }
    return process.isAlive();
  }

  private void checkLater(Scheduler scheduler) {
    scheduler.schedule(
        CHECK_INTERVAL,
        () -> {
          if (check()) {
            checkLater(scheduler);
          }
        });
  }

  private synchronized void stop(String reason) {
    accepting = false;
    stoppedFor = requireNonNullElse(stoppedFor, reason);
    child.end();
    wire.close();
  }

  private void drainOutbox() {
    try {
      for (Frame frame = outbox.poll(); frame != null; frame = outbox.poll()) {
        wire.write(frame);
      }
    } catch (IOException e) {
      log.debug("Cannot write to JavaScript worker {}", process.pid(), e);
    }
  }

  private void readFrames() {
    try (BufferedReader lines = wire.frames()) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        unansweredPings.set(0);
        // A worker that talks has survived whatever it complained of.
        lastError = "";
        Frame.parse(line).ifPresent(this::dispatch);
      }
    } catch (IOException e) {
      log.debug("Cannot read from JavaScript worker {}", process.pid(), e);
    } finally {
      ended();
    }
  }

  private void readErrors() {
    try {
      wire.readErrors(line -> lastError = Text.shorten(line, 300));
    } catch (IOException e) {
      log.debug("Cannot read the errors of JavaScript worker {}", process.pid(), e);
    }
  }

  private void dispatch(Frame frame) {
    Tenant tenant = tenants.get(frame.realm());
    try {
      if (frame.kind() == Frame.Kind.STUCK) {
        taint(formerTenants.getOrDefault(frame.realm(), ""));
      } else if (frame.kind() == Frame.Kind.RELEASED) {
        Optional.ofNullable(releases.remove(frame.realm())).ifPresent(it -> it.complete(null));
      } else if (frame.kind() == Frame.Kind.FULL) {
        stop(
            "its worker ran out of heap (pluginHost.pluginHeapMegabytes), and no single plugin could be shown to hold it");
      } else if (tenant != null && frame.kind() == Frame.Kind.ENDED) {
        evict(frame.realm());
        tenant.listener().onEnd(frame.payload().path("reason").asText(), false);
      } else if (tenant != null) {
        tenant.listener().onFrame(frame);
      }
    } catch (IOException | RuntimeException e) {
      // What it said may have been the answer to a call, which would now wait for ever.
      close(frame.realm());
      if (tenant != null) {
        tenant.listener().onEnd("it sent a message that the host cannot read: " + e, false);
      }
    }
  }

  private @Nullable Tenant evict(int realm) {
    Tenant tenant = tenants.remove(realm);
    if (tenant != null) {
      formerTenants.put(realm, tenant.plugin());
      if (group.equals(Placement.Group.SINGLE_RUN)) {
        stop("its plugin has ended");
      }
    }
    return tenant;
  }

  /** Only the end of the process frees the thread. The other plugins finish their calls first. */
  private void taint(String plugin) {
    log.warn("Plugin {} cannot be stopped; its worker will be replaced", plugin);
    placement.convict(plugin);
    synchronized (this) {
      accepting = false;
      tainted = true;
    }
  }

  private void ended() {
    boolean causeKnown;
    synchronized (this) {
      accepting = false;
      causeKnown = tainted;
    }
    // Also ends the processes that a worker which was killed has left behind.
    child.end();
    wire.close();
    String exit = awaitExit();
    releases.values().forEach(released -> released.complete(null));
    String reason = requireNonNullElse(stoppedFor, exit);
    List<Tenant> evicted =
        tenants.keySet().stream().map(this::evict).filter(Objects::nonNull).toList();
    if (!causeKnown && !evicted.isEmpty()) {
      placement.onDeath(
          group,
          plugins(evicted.stream()),
          plugins(evicted.stream().filter(tenant -> tenant.listener().isWorking())));
    }
    evicted.forEach(tenant -> tenant.listener().onEnd(reason, !group.solitary()));
  }

  /** Not by {@code onExit}, which never completes in a container that sees another's /proc. */
  private String awaitExit() {
    try {
      int code = process.waitFor();
      String last = lastError.isEmpty() ? "" : " (last output: " + lastError + ")";
      return "its worker exited with code " + code + last;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return "the host is stopping";
    }
  }

  private static Set<String> plugins(Stream<Tenant> tenants) {
    return tenants.map(Tenant::plugin).collect(toSet());
  }
}
