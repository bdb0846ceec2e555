package dev.pluginhost.upstream.connection;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.cache.CacheBuilder;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.protocol.call.Backchannel;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The requests of one connection that wait for an answer. Ids are the host's own, since agents'
 * collide.
 */
final class RequestTable {
  /** How long a server may still be working on a request that was given up. */
  private static final Duration LINGERING = Duration.ofSeconds(60);

  private static final int MAX_LINGERING = 1000;

  /** One open request. Its id is its progress token too. */
  static final class Entry {
    final long id;
    final String method;
    final Consumer<ObjectNode> progress;

    /** Empty for a request of the host's own. */
    final Optional<Backchannel> agent;

    final CompletableFuture<Outcome> outcome = new CompletableFuture<>();

    /** The array that the transport was given. */
    volatile byte @Nullable [] sent;

    /**
     * Until the transport has given its verdict, a closed connection does not decide the outcome.
     */
    volatile boolean written;

    /** The server has no work left to cancel, though the outcome may not be set yet. */
    volatile boolean answered;

    /** Ends the request unless the server goes on with it. */
    volatile Cancellable doubt = Cancellable.NONE;

    private Entry(
        long id, String method, Consumer<ObjectNode> progress, Optional<Backchannel> agent) {
      this.id = id;
      this.method = method;
      this.progress = progress;
      this.agent = agent;
    }
  }

  private record GivenUp(Object conversation, Duration at) {}

  private final Scheduler clock;
  private final AtomicLong lastId = new AtomicLong();
  private final Map<Long, Entry> open = new ConcurrentHashMap<>();
  private final Map<Long, GivenUp> givenUp =
      CacheBuilder.newBuilder().maximumSize(MAX_LINGERING).<Long, GivenUp>build().asMap();

  /** The latest requests that ended with no answer, and so may yet get one. */
  private final Set<Long> unanswered =
      Collections.newSetFromMap(
          CacheBuilder.newBuilder().maximumSize(MAX_LINGERING).<Long, Boolean>build().asMap());

  RequestTable(Scheduler clock) {
    this.clock = clock;
  }

  Entry add(String method, Consumer<ObjectNode> progress, Optional<Backchannel> agent) {
    Entry entry = new Entry(lastId.incrementAndGet(), method, progress, agent);
    open.put(entry.id, entry);
    return entry;
  }

  /** Some servers send a number back as a string. */
  Optional<Entry> find(JsonNode id) {
    return Optional.ofNullable(open.get(id.asLong(-1)));
  }

  /** The request that this answers, if anybody still waits for it. */
  Optional<Entry> answered(JsonNode id) {
    givenUp.remove(id.asLong(-1));
    Optional<Entry> waiting = find(id);
    waiting.ifPresent(entry -> entry.answered = true);
    return waiting;
  }

  void remove(Entry entry) {
    entry.doubt.cancel();
    if (entry.outcome.isCancelled() && !entry.answered) {
      entry.agent.ifPresent(
          agent -> givenUp.put(entry.id, new GivenUp(agent.conversation(), clock.elapsed())));
    }
    if (!entry.answered) {
      unanswered.add(entry.id);
    }
    open.remove(entry.id);
  }

  /**
   * The requests that a server's message may belong to, newest first. Where the transport cannot
   * say which request it came during, only one agent may be a candidate.
   */
  @SuppressWarnings("ArrayEquals") // The transport hands back the very array.
  List<Entry> causes(byte @Nullable [] during) {
    List<Entry> ofAgents = open.values().stream().filter(entry -> entry.agent.isPresent()).toList();
    if (during != null) {
      return ofAgents.stream().filter(entry -> entry.sent == during).toList();
    }
    givenUp.values().removeIf(old -> clock.elapsed().minus(old.at()).compareTo(LINGERING) > 0);
    long candidates =
        Stream.concat(
                ofAgents.stream().map(entry -> entry.agent.orElseThrow().conversation()),
                givenUp.values().stream().map(GivenUp::conversation))
            .distinct()
            .count();
    return candidates == 1
        ? ofAgents.stream().sorted(Comparator.comparing(entry -> -entry.id)).toList()
        : List.of();
  }

  Optional<Entry> oldest() {
    return open.values().stream().min(Comparator.comparing(entry -> entry.id));
  }

  /** Whether an answer is due under this id, be it too late. */
  boolean isOwed(JsonNode id) {
    return open.containsKey(id.asLong(-1)) || unanswered.contains(id.asLong(-1));
  }

  /** The one request that an error under no known id may be meant for. */
  Optional<Entry> suspect(byte @Nullable [] during) {
    List<Entry> causes = causes(during);
    // After a cancellation, the error may be the server's reply to that.
    return causes.size() == 1 && (during != null || givenUp.isEmpty())
        ? Optional.of(causes.get(0))
        : Optional.empty();
  }

  boolean isEmpty() {
    return open.isEmpty();
  }

  List<Entry> all() {
    return List.copyOf(open.values());
  }
}
