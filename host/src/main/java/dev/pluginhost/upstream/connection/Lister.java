package dev.pluginhost.upstream.connection;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Comparators;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.ListKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Reads a server's lists, page by page. Only those that it declares are asked for, and its tools,
 * which some servers forget to declare.
 */
final class Lister {
  private static final int MAX_PAGES = 1000;

  /**
   * How long the other lists may hold up the tools. One that is later is fetched again afterwards.
   */
  private static final Duration BESIDE_TOOLS = Duration.ofSeconds(2);

  private static final List<ListKind> OTHERS =
      List.of(ListKind.PROMPTS, ListKind.RESOURCES, ListKind.TEMPLATES);

  private final Connection connection;
  private final Dialect dialect;
  private final Habits habits;
  private final Duration deadline;

  Lister(Connection connection, Dialect dialect, Habits habits, Duration deadline) {
    this.connection = connection;
    this.dialect = dialect;
    this.habits = habits;
    this.deadline = deadline;
  }

  /**
   * Fails only if declared tools cannot be listed. Those come first and alone, so that no other
   * list can spoil them.
   */
  CompletableFuture<Listing> all() {
    return Futures.then(firstTools(), tools -> withOthers(listingOf(tools)));
  }

  private CompletableFuture<Listing> withOthers(Listing tools) {
    CompletableFuture<Listing> listing = completedFuture(tools);
    for (ListKind kind : OTHERS) {
      CompletableFuture<List<JsonNode>> other = list(kind, briefly());
      listing =
          Futures.then(
              listing,
              sofar ->
                  other.handle(
                      (items, failure) -> failure == null ? sofar.with(kind, items) : sofar));
    }
    return listing;
  }

  CompletableFuture<List<JsonNode>> list(ListKind kind) {
    return list(kind, deadline);
  }

  private CompletableFuture<List<JsonNode>> firstTools() {
    return declares(ListKind.TOOLS)
        ? list(ListKind.TOOLS)
        : list(ListKind.TOOLS, declaresOthers() ? briefly() : deadline)
            .exceptionally(hasNone -> List.of());
  }

  private Listing listingOf(List<JsonNode> tools) {
    JsonNode greeting = dialect.greeting();
    ObjectNode capabilities =
        greeting.get("capabilities") instanceof ObjectNode declared
            ? declared.deepCopy()
            : Json.object();
    if (!tools.isEmpty() && !declares(ListKind.TOOLS)) {
      capabilities.putObject(ListKind.TOOLS.capability);
    }
    return new Listing(
        Map.of(ListKind.TOOLS, tools), capabilities, greeting.path("instructions").asText(""));
  }

  private CompletableFuture<List<JsonNode>> list(ListKind kind, Duration limit) {
    if (kind != ListKind.TOOLS && (!declares(kind) || habits.avoids(kind.method))) {
      return completedFuture(List.of());
    }
    CompletableFuture<List<JsonNode>> items =
        connection.within(limit, kind.method, new Reading(kind).start());
    return kind == ListKind.TOOLS ? Futures.map(items, dialect::callable) : items;
  }

  /** Whether an error only says that there is no such list, or that "" was meant as its end. */
  private boolean hasNoMore(ListKind kind, ObjectNode params, Outcome outcome) {
    if (Outcome.faultIn(outcome).isEmpty()) {
      return false;
    }
    if (params.has("cursor")) {
      return params.path("cursor").asText().isEmpty();
    }
    return !declares(kind)
        || (Outcome.hasCode(outcome, JsonRpc.METHOD_NOT_FOUND) && declaresOthers());
  }

  private boolean declares(ListKind kind) {
    return dialect.greeting().path("capabilities").hasNonNull(kind.capability);
  }

  private boolean declaresOthers() {
    return OTHERS.stream().anyMatch(this::declares);
  }

  private Duration briefly() {
    return Comparators.min(deadline, BESIDE_TOOLS);
  }

  /** One list on its way. The pages share one future: a chain of them would overflow the stack. */
  private final class Reading {
    private final ListKind kind;
    private final List<JsonNode> items = new ArrayList<>();
    private final Set<JsonNode> cursors = new HashSet<>();
    private final CompletableFuture<List<JsonNode>> whole = new CompletableFuture<>();

    Reading(ListKind kind) {
      this.kind = kind;
    }

    CompletableFuture<List<JsonNode>> start() {
      ask(Json.object());
      return whole;
    }

    private void ask(ObjectNode params) {
      CompletableFuture<Optional<JsonNode>> page =
          Futures.map(connection.request(kind.method, params), outcome -> take(params, outcome));
      Futures.whenCancelled(whole, () -> page.cancel(true));
      Futures.whenDone(
          page,
          next ->
              next.ifPresentOrElse(
                  cursor -> ask(Json.object().set("cursor", cursor)),
                  () -> whole.complete(List.copyOf(items))),
          whole::completeExceptionally);
    }

    /** Returns the cursor of the next page, if there is one. */
    private Optional<JsonNode> take(ObjectNode params, Outcome outcome) {
      if (hasNoMore(kind, params, outcome)) {
        return Optional.empty();
      }
      JsonNode result = connection.resultOf(kind.method, outcome);
      if (!result.path(kind.field).isArray()) {
        throw new FailureException(
            connection.failure("the answer to " + kind.method + " has no array of " + kind.field));
      }
      result.path(kind.field).forEach(items::add);
      // An empty cursor may be a real one, and a repeated one would never end.
      if (!result.hasNonNull("nextCursor") || !cursors.add(result.path("nextCursor"))) {
        return Optional.empty();
      }
      if (cursors.size() >= MAX_PAGES) {
        connection.warn(kind.method + " was cut off at the limit of " + MAX_PAGES + " pages");
        return Optional.empty();
      }
      return Optional.of(result.path("nextCursor"));
    }
  }
}
