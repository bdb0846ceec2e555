package dev.pluginhost.plugin.hooks;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.api.ToolResult;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.base.json.Unedited;
import dev.pluginhost.plugin.Failures;
import dev.pluginhost.plugin.Hooks;
import dev.pluginhost.plugin.ProjectPlugins;
import dev.pluginhost.plugin.RunningCall;
import dev.pluginhost.protocol.call.Deadline;
import dev.pluginhost.protocol.call.Invocation;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.call.Undelivered;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The hooks that one call meets, one after another in plugin order. Nothing here blocks, and a call
 * that meets no hook stays on its thread.
 */
public final class CallHooks implements AutoCloseable {
  private final ProjectPlugins plugins;
  private @Nullable Hooks held;
  private boolean closed;

  CallHooks(ProjectPlugins plugins) {
    this.plugins = plugins;
  }

  /** Waits for the plugins that are loading, and asks the before-hooks. */
  public CompletableFuture<Verdict> before(Invocation invocation) {
    Deadline deadline = invocation.deadline();
    return Futures.then(
        deadline.limit(Futures.map(plugins.hooksReady(), ready -> true), () -> false),
        inTime ->
            inTime
                ? before(acquire(), invocation)
                : completedFuture(
                    new Verdict.Block(deadline.missed("waiting for " + plugins.awaited()))));
  }

  /** A hook that fails may have been there to redact the result, so the result is not shown. */
  public CompletableFuture<Reply> after(Invocation invocation, Reply reply) {
    Hooks hooks = held();
    if (hooks == null
        || hooks.after().isEmpty()
        || !(reply instanceof Reply.Result result && result.value() instanceof ObjectNode fields)) {
      return completedFuture(reply);
    }
    Optional<Undelivered> undelivered = Undelivered.in(reply);
    if (undelivered.isPresent() && invocation.deadline().hasPassed()) {
      // This is the error that says where the time went, and none is left for hooks.
      return completedFuture(reply);
    }
    return chain(
        hooks.after(),
        invocation,
        fields,
        (hook, call, value) -> {
          ToolResult changed = hook.after(call, new ToolResult(PlainJson.toMap(value)));
          return requireNonNull(changed, "its after-hook returned null").fields();
        },
        value -> undelivered.map(how -> how.mark(value)).orElseGet(() -> new Reply.Result(value)),
        (plugin, failure) -> withheld(invocation, undelivered, plugin, failure));
  }

  /** As {@link #after}, for a call that has not met {@link #before} here. */
  CompletableFuture<Reply> afterAlone(Invocation invocation, Reply reply) {
    acquire();
    return after(invocation, reply);
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (held != null) {
      held.close();
    }
  }

  /** Nothing, if the call has ended meanwhile. */
  private synchronized @Nullable Hooks acquire() {
    held = closed ? null : plugins.acquireHooks();
    return held;
  }

  private synchronized @Nullable Hooks held() {
    return held;
  }

  private CompletableFuture<Verdict> before(@Nullable Hooks hooks, Invocation invocation) {
    if (hooks == null) {
      return completedFuture(new Verdict.Block("The call was cancelled."));
    }
    Optional<String> obstacle = hooks.obstacle();
    if (obstacle.isPresent()) {
      return completedFuture(new Verdict.Block(obstacle.get()));
    }
    if (hooks.before().isEmpty()) {
      return completedFuture(new Verdict.Allow(invocation));
    }
    return chain(
        hooks.before(),
        invocation,
        invocation.arguments(),
        (hook, call, arguments) -> {
          call.replaceArguments(arguments);
          return requireNonNull(hook.before(call), "its before-hook returned null");
        },
        arguments ->
            new Verdict.Allow(
                arguments.equals(invocation.arguments())
                    ? invocation
                    : invocation.withArguments(arguments)),
        (plugin, failure) ->
            new Verdict.Block(
                isExpiry(failure, invocation)
                    ? invocation.deadline().missed("in a before-hook of the plugin " + plugin)
                    : "The plugin %s blocked this call: %s"
                        .formatted(plugin, Failures.describe(failure))));
  }

  private static Reply withheld(
      Invocation invocation, Optional<Undelivered> undelivered, String plugin, Throwable failure) {
    String fate =
        undelivered
            .map(how -> how == Undelivered.NOT_RUN ? "did not run, and" : "may have run, and")
            .orElse("has run, but");
    String reason =
        isExpiry(failure, invocation)
            ? "its after-hook did not finish within " + invocation.deadline().describe()
            : Failures.describe(failure);
    return undelivered
        .orElse(Undelivered.MAY_HAVE_RUN)
        .reply(
            true,
            "%s %s the plugin %s failed on its result, which is withheld: %s"
                .formatted(invocation.tool(), fate, plugin, reason));
  }

  /** A hook may throw a timeout of its own. */
  private static boolean isExpiry(Throwable failure, Invocation invocation) {
    return failure instanceof TimeoutException && invocation.deadline().hasPassed();
  }

  @FunctionalInterface
  private interface Step<H> {
    Map<String, @Nullable Object> apply(H hook, RunningCall call, ObjectNode value)
        throws Exception;
  }

  /** Hands a value from hook to hook on one worker, and names the plugin at which that failed. */
  private <H, T> CompletableFuture<T> chain(
      List<Hooks.Named<H>> hooks,
      Invocation invocation,
      ObjectNode initial,
      Step<H> step,
      Function<ObjectNode, T> onValue,
      BiFunction<String, Throwable, T> onFailure) {
    AtomicInteger reached = new AtomicInteger();
    CompletableFuture<ObjectNode> work =
        plugins
            .runner()
            .run(
                invocation,
                call -> {
                  ObjectNode value = initial;
                  for (int i = 0; i < hooks.size() && !call.isAbandoned(); i++) {
                    reached.set(i);
                    value = pass(hooks.get(i), step, call, value);
                  }
                  return value;
                });
    CompletableFuture<T> outcome = new CompletableFuture<>();
    Futures.whenCancelled(outcome, () -> work.cancel(true));
    Futures.whenDone(
        work,
        value -> outcome.complete(onValue.apply(value)),
        failure -> {
          String plugin = hooks.get(reached.get()).plugin();
          Failures.logStack(plugin, "Its hook for " + invocation.tool(), failure);
          outcome.complete(onFailure.apply(plugin, failure));
        });
    return outcome;
  }

  private static <H> ObjectNode pass(
      Hooks.Named<H> named, Step<H> step, RunningCall call, ObjectNode given) throws Exception {
    return Unedited.afterJava(
        given, PlainJson.object(named.run(call, hook -> step.apply(hook, call, given))));
  }
}
