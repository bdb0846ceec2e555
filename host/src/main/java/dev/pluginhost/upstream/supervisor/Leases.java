package dev.pluginhost.upstream.supervisor;

import com.fasterxml.jackson.databind.node.BooleanNode;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.SerialQueue;
import dev.pluginhost.config.Setting;
import dev.pluginhost.upstream.connection.Failure;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The supervisors that one server's entry holds. That is one, unless each agent gets a process of
 * its own; then the first only finds out what the server offers. Confined to the server's queue.
 */
final class Leases {
  /** The session of a request that only wants to know whether the server can be reached. */
  static final String NO_AGENT = "";

  /** An agent that vanishes without ending its session must not keep a process for ever. */
  private static final Duration AGENT_IDLE_STOP = Duration.ofMinutes(30);

  private static final Duration BETWEEN_SWEEPS = Duration.ofSeconds(30);

  private final Supervisors supervisors;
  private final Supervisors.Key key;
  private final Runnable onChange;
  private final Supervisors.Lease common;
  private final SerialQueue queue;
  private final Timer sweep;
  private final Map<String, AgentLease> byAgent = new HashMap<>();

  /** By agent. A wish outlasts its agent's process, and starts none. */
  private final SetMultimap<String, Interest> wishes = HashMultimap.create();

  private volatile Supervisors.Lease shown;

  Leases(
      Supervisors supervisors,
      Supervisors.Key key,
      boolean toolsKnown,
      SerialQueue queue,
      Runnable onChange) {
    this.queue = queue;
    this.sweep = new Timer(queue, supervisors.scheduler);
    this.supervisors = supervisors;
    this.key = key;
    this.onChange = onChange;
    common =
        supervisors.acquire(
            isPerAgent() ? lazy(NO_AGENT, Duration.ofMillis(1)) : key, toolsKnown, onChange);
    shown = common;
  }

  Supervisors.Key key() {
    return key;
  }

  /**
   * The supervisor whose status stands for the server: the one that was last used. Safe on any
   * thread.
   */
  Supervisors.Lease shown() {
    return shown;
  }

  boolean isConnectedFor(String sessionId) {
    return (isPerAgent()
            ? Optional.ofNullable(byAgent.get(sessionId)).map(AgentLease::lease)
            : Optional.of(common))
        .filter(lease -> lease.status().state() == ServerState.CONNECTED)
        .isPresent();
  }

  /** Cancel it on the server's queue. */
  Cancellable keep(Interest interest) {
    if (!isPerAgent()) {
      return common.supervisor().keep(interest);
    }
    String agent = interest.sessionId;
    wishes.put(agent, interest);
    Optional.ofNullable(byAgent.get(agent)).ifPresent(own -> own.keep(interest));
    return () -> {
      wishes.remove(agent, interest);
      Optional.ofNullable(byAgent.get(agent)).ifPresent(own -> own.withdraw(interest));
    };
  }

  /**
   * The supervisor for a request, which from now on stands for the server. There is none if too
   * many agents have a process already.
   */
  Optional<ServerSupervisor> use(Request request) {
    queue.assertInside();
    Optional<Supervisors.Lease> lease = leaseFor(request);
    shown = lease.orElse(shown);
    return lease.map(Supervisors.Lease::supervisor);
  }

  /** Why {@link #use} gave nothing. */
  Failure whyFull() {
    return Failure.of(
        "the limit of %s agents with a process of their own is reached (\"maxAgents\" raises it)"
            .formatted(maxAgents()));
  }

  Stream<ServerSupervisor> inUse() {
    return (isPerAgent() ? agentsLeases() : Stream.of(common)).map(Supervisors.Lease::supervisor);
  }

  /** Ends the process of one agent. */
  void release(String sessionId) {
    queue.assertInside();
    AgentLease own = byAgent.remove(sessionId);
    if (own != null) {
      shown = own.lease().equals(shown) ? agentsLeases().findAny().orElse(common) : shown;
      own.lease().release();
      onChange.run();
    }
  }

  void releaseAll() {
    queue.assertInside();
    sweep.cancel();
    common.release();
    agentsLeases().forEach(Supervisors.Lease::release);
  }

  private Optional<Supervisors.Lease> leaseFor(Request request) {
    if (!isPerAgent()) {
      return Optional.of(common);
    }
    String agent = request.caller.sessionId();
    if (agent.equals(NO_AGENT)) {
      // A process that was started for nobody must not linger as an agent's does.
      return Optional.of(shown.status().state() == ServerState.IDLE ? common : shown);
    }
    if (!byAgent.containsKey(agent) && !makeRoom()) {
      return Optional.empty();
    }
    AgentLease own = byAgent.computeIfAbsent(agent, this::acquireFor);
    own.onRequest(request.caller);
    Futures.whenDone(request.reply, () -> queue.execute(own::onRequestEnded));
    return Optional.of(own.lease());
  }

  private boolean makeRoom() {
    if (byAgent.size() >= maxAgents()) {
      Maps.filterValues(byAgent, AgentLease::canMakeWay).entrySet().stream()
          .min(Comparator.comparing(entry -> entry.getValue().lastSeen()))
          .ifPresent(entry -> release(entry.getKey()));
    }
    return byAgent.size() < maxAgents();
  }

  private AgentLease acquireFor(String agent) {
    if (byAgent.isEmpty()) {
      sweep.set(BETWEEN_SWEEPS, this::releaseSpent);
    }
    AgentLease own =
        new AgentLease(
            supervisors.acquire(lazy(agent, idleStop()), true, onChange), supervisors.scheduler);
    wishes.get(agent).forEach(own::keep);
    return own;
  }

  private void releaseSpent() {
    byAgent.values().forEach(AgentLease::lookForAgent);
    List.copyOf(Maps.filterValues(byAgent, own -> own.isSpent(idleStop())).keySet())
        .forEach(this::release);
    if (!byAgent.isEmpty()) {
      sweep.set(BETWEEN_SWEEPS, this::releaseSpent);
    }
  }

  private Stream<Supervisors.Lease> agentsLeases() {
    return byAgent.values().stream().map(AgentLease::lease);
  }

  private Duration idleStop() {
    Duration configured = key.launch().settings().duration(Setting.IDLE_STOP);
    return configured.isZero() ? AGENT_IDLE_STOP : configured;
  }

  private int maxAgents() {
    return key.launch().settings().count(Setting.MAX_AGENTS);
  }

  private boolean isPerAgent() {
    return key.launch().settings().flag(Setting.PER_AGENT);
  }

  private Supervisors.Key lazy(String agent, Duration idleStop) {
    return new Supervisors.Key(
        key.launch(),
        key.provider(),
        key.root(),
        agent,
        key.settings().with(Setting.LAZY, BooleanNode.TRUE).with(Setting.IDLE_STOP, idleStop));
  }
}
