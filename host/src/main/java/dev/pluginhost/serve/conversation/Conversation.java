package dev.pluginhost.serve.conversation;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.api.Event;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.plugin.ChatHooks;
import dev.pluginhost.plugin.hooks.HookPipeline;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.protocol.call.Invocation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One conversation of an agent, as the plugins of its project take part in it. */
final class Conversation {
  /** How long a slow listener may keep the first hook from following {@code session.created}. */
  private static final Duration CREATED_WITHIN = Duration.ofSeconds(1);

  /** OpenCode's list is never empty, and many plugins append to its first text. */
  private static final List<String> NO_SYSTEM_TEXT = List.of("");

  final UnnamedCalls unnamedCalls = new UnnamedCalls();

  private final String id;
  private final HookPipeline hooks;
  private final CompletableFuture<Void> begun;

  /** The standing instructions that the agent's history holds. */
  private List<String> instructed = List.of();

  /** What is to outlast a compaction, until the agent can be given it. */
  private List<String> kept = List.of();

  Conversation(String id, HookPipeline hooks) {
    this.id = id;
    this.hooks = hooks;
    this.begun =
        hooks
            .ready()
            .thenCompose(
                ready ->
                    hooks
                        .publish(event("session.created", Map.of()))
                        .completeOnTimeout(null, CREATED_WITHIN.toMillis(), MILLISECONDS));
  }

  /** Completes when the plugins have loaded, and have been told of the conversation. */
  CompletableFuture<Conversation> begun() {
    return begun.thenApply(told -> this);
  }

  /**
   * The texts to give the model with a prompt. No agent lets a hook replace the prompt itself.
   *
   * @param remembers whether the agent keeps such text until it reports a compaction
   */
  CompletableFuture<List<String>> prompt(String prompt, String model, boolean remembers) {
    return Futures.then(
        run(ChatHooks.Kind.MESSAGE, "chat.message", List.of(prompt), model),
        message -> {
          publish("session.status", Map.of("status", Map.of("type", "busy")));
          return Futures.map(
              standingText(model, remembers),
              standing -> concat(standing, addedTo(prompt, message)));
        });
  }

  void idle() {
    publish("session.status", Map.of("status", Map.of("type", "idle")));
    publish("session.idle", Map.of());
  }

  void edited(String file) {
    publish("file.edited", Map.of("file", file));
  }

  /**
   * The texts for the model that writes the summary.
   *
   * @param heard whether the agent passes them on. If not, they come with the next text instead
   */
  CompletableFuture<List<String>> compacting(String model, boolean heard) {
    return Futures.map(
        run(ChatHooks.Kind.COMPACTION, "the compaction hook", List.of(), model),
        texts -> {
          synchronized (this) {
            instructed = List.of();
            kept = heard ? List.of() : texts;
          }
          return heard ? texts : List.of();
        });
  }

  /** The texts that a history needs which has just been replaced by its summary. */
  CompletableFuture<List<String>> compacted(String model) {
    publish("session.compacted", Map.of());
    return standingText(model, false);
  }

  void end() {
    Futures.whenDone(begun, () -> publish("session.deleted", Map.of()));
  }

  private CompletableFuture<List<String>> standingText(String model, boolean remembers) {
    return Futures.map(
        run(ChatHooks.Kind.SYSTEM, "the system transform", NO_SYSTEM_TEXT, model),
        system -> {
          synchronized (this) {
            List<String> news =
                system.stream().filter(text -> !remembers || !instructed.contains(text)).toList();
            List<String> texts = concat(news, kept);
            instructed = system;
            kept = List.of();
            return texts;
          }
        });
  }

  private CompletableFuture<List<String>> run(
      ChatHooks.Kind kind, String name, List<String> texts, String model) {
    ObjectNode params = Json.object().set("arguments", Json.object().put("model", model));
    return hooks.chat(
        kind,
        texts,
        new Invocation(
            name, params, Caller.unattended(id), (permission, patterns) -> completedFuture(false)));
  }

  /** The texts without the prompt, which the model has anyway. */
  private static List<String> addedTo(String prompt, List<String> texts) {
    List<String> added = new ArrayList<>(texts);
    if (!added.remove(prompt)) {
      IntStream.range(0, added.size())
          .filter(index -> added.get(index).startsWith(prompt) || added.get(index).endsWith(prompt))
          .findFirst()
          .ifPresent(index -> added.set(index, without(prompt, added.get(index))));
    }
    return added;
  }

  private static String without(String prompt, String text) {
    return text.endsWith(prompt)
        ? text.substring(0, text.length() - prompt.length())
        : text.substring(prompt.length());
  }

  private void publish(String type, Map<String, Object> data) {
    var unused = hooks.publish(event(type, data));
  }

  private Event event(String type, Map<String, Object> more) {
    Map<String, @Nullable Object> data = new LinkedHashMap<>(Map.of("sessionID", id));
    data.putAll(more);
    return new Event(type, data);
  }

  private static List<String> concat(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
