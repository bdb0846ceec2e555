package dev.pluginhost.project;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.plugin.hooks.CallHooks;
import dev.pluginhost.plugin.hooks.Verdict;
import dev.pluginhost.project.catalogue.Route;
import dev.pluginhost.project.permission.Access;
import dev.pluginhost.project.permission.Permissions;
import dev.pluginhost.protocol.call.CallHandler;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.protocol.call.Deadline;
import dev.pluginhost.protocol.call.Invocation;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.call.Undelivered;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes one call through its stages, which all spend the one deadline that its caller carries. */
final class CallPipeline {
  private static final List<Stage> TOOL_CALL =
      List.of(
          CallPipeline::denyRules,
          CallPipeline::beforeHooks,
          CallPipeline::ask,
          CallPipeline::deliver,
          CallPipeline::afterHooks);

  /** The status tool must work when a plugin is the reason that nothing else does. */
  private static final List<Stage> STATUS_CALL =
      List.of(CallPipeline::denyRules, CallPipeline::ask, CallPipeline::deliver);

  /** After-hooks are written for the results of tools, and would not understand another. */
  private static final List<Stage> GUARDED_READ =
      List.of(
          CallPipeline::denyRules,
          CallPipeline::beforeHooks,
          CallPipeline::ask,
          CallPipeline::deliver);

  /** Gives the reason why the call goes no further, if there is one. It does not block. */
  @FunctionalInterface
  private interface Stage {
    CompletableFuture<Optional<String>> run(CallPipeline call);
  }

  /** What is called, and what the rules make of a call with given arguments. */
  private record Target(
      List<Stage> stages,
      boolean isTool,
      Function<Invocation, Access> access,
      CallHandler handler) {}

  private final Target target;
  private final Permissions permissions;
  private final CallHooks hooks;
  private final Deadline deadline;
  private final HookTime inHooks;

  // Each stage happens after the one before it, though on any thread.
  private Invocation invocation;
  private @Nullable Reply reply;
  private volatile boolean delivered;

  private CallPipeline(Target target, Invocation invocation, ProjectView view) {
    this.target = target;
    this.invocation = invocation;
    this.permissions = view.permissions();
    this.hooks = view.hooks().forCall();
    this.deadline = invocation.deadline();
    this.inHooks = new HookTime(deadline::age);
  }

  /** Calls a tool, and reports how that went. */
  static CompletableFuture<Reply> callTool(
      Route route,
      ObjectNode params,
      Caller caller,
      ProjectView view,
      Consumer<CallReport> report) {
    String name = route.id().openCodeName();
    Invocation asSent =
        new Invocation(name, params, caller, view.permissions().approverFor(caller));
    List<Stage> stages = route.id().equals(StatusTool.ID) ? STATUS_CALL : TOOL_CALL;
    CallPipeline call =
        new CallPipeline(
            new Target(stages, true, hooked -> Access.toTool(name), route.handler()), asSent, view);
    CompletableFuture<Reply> reply = call.run();
    Futures.whenDone(
        reply,
        () ->
            report.accept(
                new CallReport(
                    route.id(),
                    asSent.arguments(),
                    call.outcomeOf(reply),
                    call.deadline.age(),
                    call.inHooks.total())));
    return reply;
  }

  /** Reads a resource or a prompt, which {@code invocation} presents as the call of a tool. */
  static CompletableFuture<Reply> read(
      Invocation invocation,
      Function<Invocation, Access> access,
      CallHandler handler,
      ProjectView view) {
    return new CallPipeline(new Target(GUARDED_READ, false, access, handler), invocation, view)
        .run();
  }

  private CompletableFuture<Reply> run() {
    CompletableFuture<Reply> outcome = Futures.then(completedFuture(0), this::from);
    Futures.whenDone(outcome, hooks::close);
    return outcome;
  }

  private CompletableFuture<Reply> from(int stage) {
    if (stage == target.stages().size()) {
      return completedFuture(requireNonNull(reply));
    }
    return Futures.then(
        target.stages().get(stage).run(this),
        refusal -> refusal.isPresent() ? completedFuture(block(refusal.get())) : from(stage + 1));
  }

  private Reply block(String reason) {
    invocation.caller().onBlocked();
    return Undelivered.NOT_RUN.reply(target.isTool(), reason);
  }

  private CompletableFuture<Optional<String>> denyRules() {
    return completedFuture(permissions.denial(access()).map(CallPipeline::didNotRun));
  }

  private CompletableFuture<Optional<String>> beforeHooks() {
    inHooks.start();
    return Futures.map(
        hooks.before(invocation),
        verdict -> {
          inHooks.stop();
          if (verdict instanceof Verdict.Allow allow) {
            invocation = allow.invocation();
            return Optional.empty();
          }
          return Optional.of(((Verdict.Block) verdict).reason());
        });
  }

  /** After the hooks, so that the person approves the arguments that will run. */
  private CompletableFuture<Optional<String>> ask() {
    return deadline.limit(
        Futures.map(
            permissions.objection(access(), invocation),
            objection -> objection.map(CallPipeline::didNotRun)),
        () -> Optional.of(deadline.missed("waiting for the user's approval")));
  }

  /** To the server's supervisor or the plugin. From here on only they may say "did not run". */
  private CompletableFuture<Optional<String>> deliver() {
    if (deadline.hasPassed()) {
      return completedFuture(Optional.of(deadline.missed("ready only when the time was up")));
    }
    return Futures.map(
        target.handler().call(invocation),
        answer -> {
          delivered = true;
          reply = answer;
          return Optional.empty();
        });
  }

  private CompletableFuture<Optional<String>> afterHooks() {
    inHooks.start();
    return Futures.map(
        hooks.after(invocation, requireNonNull(reply)),
        edited -> {
          inHooks.stop();
          reply = edited;
          return Optional.empty();
        });
  }

  private Access access() {
    return target.access().apply(invocation);
  }

  private static String didNotRun(String reason) {
    return reason + " The call did not run.";
  }

  private CallReport.Outcome outcomeOf(CompletableFuture<Reply> ended) {
    if (ended.isCompletedExceptionally()) {
      return ended.isCancelled() ? CallReport.Outcome.CANCELLED : CallReport.Outcome.ERROR;
    }
    return delivered ? CallReport.Outcome.of(ended.join()) : CallReport.Outcome.BLOCKED;
  }
}
