package dev.pluginhost.plugin;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.api.ToolCall;
import dev.pluginhost.api.ToolResult;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.SerialQueue;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.protocol.call.CallHandler;
import dev.pluginhost.protocol.call.Deadline;
import dev.pluginhost.protocol.call.Invocation;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.call.Undelivered;
import dev.pluginhost.protocol.message.JsonRpc;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Calls a plugin's tools and prompts, on whichever version is in service when the call comes. */
final class SlotCalls {
  private final SerialQueue queue;
  private final CallRunner runner;

  SlotCalls(SerialQueue queue, CallRunner runner) {
    this.queue = queue;
    this.runner = runner;
  }

  CallHandler tool(PluginSlot slot, String name) {
    return invocation ->
        call(
            slot,
            invocation,
            Kind.TOOL,
            (offer, call) -> {
              ToolResult result = handler(offer.tools(), name).call(call);
              ObjectNode fields =
                  PlainJson.object(requireNonNull(result, "the tool returned null").fields());
              fields.putIfAbsent("content", Json.array());
              return fields;
            });
  }

  CallHandler prompt(PluginSlot slot, String name) {
    return invocation ->
        call(
            slot,
            invocation,
            Kind.PROMPT,
            (offer, call) -> {
              String text = handler(offer.prompts(), name).render(call);
              ObjectNode result = Json.object();
              ObjectNode message = result.putArray("messages").addObject().put("role", "user");
              message
                  .putObject("content")
                  .put("type", "text")
                  .put("text", requireNonNull(text, "the prompt returned null"));
              return result;
            });
  }

  @FunctionalInterface
  private interface Body {
    ObjectNode run(Offer offer, ToolCall call) throws Exception;
  }

  private enum Kind {
    TOOL,
    PROMPT
  }

  /**
   * Waits for a plugin that is loading, and makes one that failed for a passing cause try again.
   */
  private CompletableFuture<Reply> call(
      PluginSlot slot, Invocation invocation, Kind kind, Body body) {
    CompletableFuture<Void> inService = new CompletableFuture<>();
    CompletableFuture<ObjectNode> result =
        Futures.then(inService, ready -> run(slot, invocation, body));
    CompletableFuture<Reply> reply = new CompletableFuture<>();
    Futures.whenCancelled(reply, () -> result.cancel(true));
    queue.execute(
        () -> {
          String plugin = slot.id();
          Futures.whenDone(
              result,
              value -> reply.complete(new Reply.Result(value)),
              thrown -> reply.complete(failure(kind, invocation.tool(), plugin, thrown)));
          slot.awaitService(inService);
          if (!inService.isDone()) {
            invocation.caller().deadline().ifPresent(deadline -> limit(inService, deadline));
          }
        });
    return reply;
  }

  private static void limit(CompletableFuture<Void> inService, Deadline deadline) {
    deadline.watch(
        inService,
        () ->
            inService.completeExceptionally(
                new CallFailure(
                    "it did not load within " + deadline.describe(), Undelivered.NOT_RUN)));
  }

  /** Runs in the queue, where the version in service cannot be retired meanwhile. */
  private CompletableFuture<ObjectNode> run(PluginSlot slot, Invocation invocation, Body body) {
    PluginInstance plugin = slot.running();
    if (plugin == null || !plugin.acquire()) {
      String reason = "it is not loaded: " + slot.error().orElse("it was closed");
      return CompletableFuture.failedFuture(new CallFailure(reason, Undelivered.NOT_RUN));
    }
    CallLimit limit = slot.toolCalls();
    CompletableFuture<ObjectNode> result =
        runner.run(
            invocation,
            call -> call.within(limit, () -> plugin.enter(() -> body.run(plugin.offer(), call))));
    Futures.whenDone(result, plugin::release);
    return result;
  }

  private static Reply failure(Kind kind, String name, String plugin, Throwable thrown) {
    Failures.logStack(plugin, name, thrown);
    Optional<Undelivered> outcome = CallFailure.outcomeOf(thrown);
    String verb = outcome.equals(Optional.of(Undelivered.NOT_RUN)) ? "did not run" : "failed";
    String text =
        "%s of the plugin %s %s: %s".formatted(name, plugin, verb, Failures.describe(thrown));
    if (outcome.isPresent()) {
      return outcome.get().reply(kind == Kind.TOOL, text);
    }
    return kind == Kind.TOOL ? Reply.toolError(text) : Reply.fault(JsonRpc.INTERNAL_ERROR, text);
  }

  private static <H> H handler(Map<String, Offer.Item<H>> items, String name) throws CallFailure {
    Offer.Item<H> item = items.get(name);
    if (item == null) {
      throw new CallFailure("the plugin no longer offers it", Undelivered.NOT_RUN);
    }
    return item.handler();
  }
}
