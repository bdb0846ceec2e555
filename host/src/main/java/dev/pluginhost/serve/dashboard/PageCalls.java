package dev.pluginhost.serve.dashboard;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.project.CallReport.Outcome;
import dev.pluginhost.project.Project;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.serve.activity.CallTotals;
import dev.pluginhost.serve.http.EventStream;
import dev.pluginhost.serve.http.HttpCall;
import dev.pluginhost.serve.http.HttpError;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.http.HttpStatus;

/** Calls that a person makes on the page. Rules and hooks apply as they do to an agent. */
final class PageCalls {
  private final Scheduler scheduler;
  private final Map<String, CompletableFuture<Reply>> running = new ConcurrentHashMap<>();

  PageCalls(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  /** For a page of release 0.1.0, which stays open and signed in through an upgrade. */
  static CompletableFuture<?> callForResult(HttpCall call, Scope scope) {
    return PageTools.argumentsIn(call)
        .thenCompose(arguments -> start(call, scope.project(), arguments, new Person()))
        .thenAccept(
            reply ->
                call.respond(
                    HttpStatus.OK_200,
                    reply instanceof Reply.Fault fault
                        ? Reply.toolErrorResult(fault.message())
                        : ((Reply.Result) reply).value()));
  }

  /** Streams the id by which to cancel the call, and then how it ended. */
  CompletableFuture<?> callAndFollow(HttpCall call, Scope scope) {
    scope.toolIn(call);
    return PageTools.argumentsIn(call)
        .thenCompose(arguments -> follow(call, scope.project(), arguments));
  }

  private CompletableFuture<?> follow(HttpCall call, Project project, JsonNode arguments) {
    Person person = new Person();
    CompletableFuture<Reply> reply = start(call, project, arguments, person);
    call.cancelWhenOver(reply);
    String id = UUID.randomUUID().toString();
    running.put(id, reply);
    EventStream stream = call.openEvents(scheduler, EventStream.CANCELLATION_CHECK);
    stream.send(Json.object().put("id", id));
    return reply
        .thenApply(known -> ending(person.blocked ? Outcome.BLOCKED : Outcome.of(known), known))
        .exceptionally(failure -> reply.isCancelled() ? ending(Outcome.CANCELLED) : failed(failure))
        .thenAccept(
            end -> {
              running.remove(id);
              stream.send(end);
              stream.close();
            });
  }

  CompletableFuture<?> cancel(HttpCall call) {
    CompletableFuture<Reply> reply = running.get(call.pathParameter("call").orElseThrow());
    if (reply == null) {
      throw HttpError.notFound("This call is not running");
    }
    reply.cancel(false);
    call.respond(HttpStatus.NO_CONTENT_204);
    return completedFuture(null);
  }

  private static CompletableFuture<Reply> start(
      HttpCall call, Project project, JsonNode arguments, Caller caller) {
    ObjectNode params = Json.object().put("name", call.pathParameter("tool").orElseThrow());
    params.set("arguments", arguments);
    // The person may just have saved the plugin that they are trying.
    return Futures.then(project.caughtUp(), view -> project.toolbox().call(params, caller));
  }

  private static ObjectNode ending(Outcome outcome) {
    return Json.object().put("outcome", CallTotals.label(outcome));
  }

  private static ObjectNode ending(Outcome outcome, Reply reply) {
    return reply instanceof Reply.Fault fault
        ? ending(outcome).set("error", fault.error())
        : ending(outcome).set("result", ((Reply.Result) reply).value());
  }

  private static ObjectNode failed(Throwable failure) {
    return ending(Outcome.ERROR, Reply.toolError(Text.of(Futures.unwrap(failure))));
  }

  /** The page puts no questions to the person, but tells a blocked call from one that failed. */
  private static final class Person implements Caller {
    private static final Caller UNATTENDED = Caller.unattended("dashboard");

    private volatile boolean blocked;

    @Override
    public void onBlocked() {
      blocked = true;
    }

    @Override
    public String sessionId() {
      return UNATTENDED.sessionId();
    }

    @Override
    public void progress(ObjectNode params) {}

    @Override
    public boolean canElicit() {
      return false;
    }

    @Override
    public CompletableFuture<Reply> elicit(ObjectNode params) {
      return UNATTENDED.elicit(params);
    }
  }
}
