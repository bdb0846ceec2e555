package dev.pluginhost.plugin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.api.ToolCall;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.protocol.call.Deadline;
import dev.pluginhost.protocol.call.Invocation;
import dev.pluginhost.protocol.call.TrackedCaller;
import dev.pluginhost.protocol.call.Undelivered;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** A call as plugin code sees it. */
public final class RunningCall implements ToolCall {
  private static final Logger log = MaskedLogger.of(RunningCall.class);

  private final Invocation invocation;
  private final TrackedCaller caller;
  private final Executor executor;
  private final CompletableFuture<?> outcome;
  private final CompletableFuture<Void> abandoned = new CompletableFuture<>();
  private final AtomicLong steps = new AtomicLong();

  private volatile Map<String, @Nullable Object> arguments;
  private volatile boolean returned;
  private volatile @Nullable CallLimit limit;

  RunningCall(
      Invocation invocation,
      TrackedCaller caller,
      Executor executor,
      CompletableFuture<?> outcome) {
    this.invocation = invocation;
    this.caller = caller;
    this.executor = executor;
    this.outcome = outcome;
    this.arguments = PlainJson.toMap(invocation.arguments());
  }

  /** Runs a plugin's code under its limit, which its cancel actions then count against too. */
  <T> T within(CallLimit ofPlugin, Callable<T> code) throws Exception {
    limit = ofPlugin;
    return ofPlugin.run(code);
  }

  /** Gives the next hook what the last one returned. */
  public void replaceArguments(ObjectNode changed) {
    arguments = PlainJson.toMap(changed);
  }

  /** Whether the call was cancelled or has expired, so that nothing more should be started. */
  public boolean isAbandoned() {
    return abandoned.isDone();
  }

  @Override
  public String tool() {
    return invocation.tool();
  }

  @Override
  public Map<String, @Nullable Object> arguments() {
    return arguments;
  }

  @Override
  public String sessionId() {
    return caller.conversationId();
  }

  @Override
  public String callId() {
    return caller.callId();
  }

  @Override
  public void progress(String message) {
    if (!outcome.isDone()) {
      caller.deadline().ifPresent(Deadline::restart);
      caller.progress(
          Json.object().put("progress", steps.incrementAndGet()).put("message", message));
    }
  }

  @Override
  public boolean ask(String permission, List<String> patterns) throws InterruptedException {
    return await(invocation.approver().approve(permission, List.copyOf(patterns)));
  }

  @Override
  public boolean confirm(String question) throws InterruptedException {
    return caller.canElicit() && await(caller.confirm(question));
  }

  private boolean await(CompletableFuture<Boolean> answer) throws InterruptedException {
    Futures.whenDone(outcome, () -> answer.cancel(true));
    try {
      return answer.get();
    } catch (ExecutionException | CancellationException unanswered) {
      return false;
    }
  }

  @Override
  public void onCancel(Runnable action) {
    CallLimit counting = limit;
    Runnable quietly = () -> runQuietly(action);
    Futures.whenDone(
        abandoned, () -> executor.execute(counting == null ? quietly : counting.counted(quietly)));
  }

  private void runQuietly(Runnable action) {
    try {
      action.run();
    } catch (RuntimeException | Error e) {
      log.warn("A plugin failed while cancelling {}: {}", tool(), Failures.describe(e));
    }
  }

  void abort(String reason) {
    outcome.completeExceptionally(new CallFailure(reason, Undelivered.MAY_HAVE_RUN));
  }

  void returned() {
    returned = true;
  }

  void end() {
    if (!returned) {
      abandoned.complete(null);
    }
  }
}
