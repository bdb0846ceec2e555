package dev.pluginhost.serve.hook;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.project.Project;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.serve.conversation.HookQuestions;
import dev.pluginhost.serve.endpoint.LinkHooks;
import jakarta.inject.Inject;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;

/** Answers the {@link HookTool} in the host, for an agent whose relay reads none of its lines. */
final class LinkedHooks implements LinkHooks {
  /** What those of all links use. */
  record Services(
      HookQuestions questions, Environment environment, Scheduler scheduler, Executor executor)
      implements LinkHooks.Factory {
    @Inject
    Services {}

    @Override
    public LinkHooks open(Optional<ProcessHandle> relay) {
      return new LinkedHooks(this, relay);
    }
  }

  private final Services host;

  /** A conversation that is reported here ends with this process. */
  private final long relay;

  private final Optional<AgentProcess> agent;

  /** As it was when the link opened, which may be from before this host. */
  private final Optional<String> saved;

  private volatile Optional<String> session = Optional.empty();

  private LinkedHooks(Services host, Optional<ProcessHandle> relay) {
    this.host = host;
    this.relay = relay.map(ProcessHandle::pid).orElse(-1L);
    agent =
        relay.flatMap(ProcessHandle::parent).map(it -> new AgentProcess(host.environment(), it));
    saved = agent.flatMap(AgentProcess::session);
  }

  @Override
  public boolean isCalledBy(JsonNode message) {
    return HookTool.isCalledBy(message);
  }

  @Override
  public CompletableFuture<Reply> answer(JsonNode request, CompletableFuture<Project> project) {
    return Futures.then(
        CompletableFuture.supplyAsync(() -> HookTool.callIn(request), host.executor()),
        call ->
            call.isEmpty()
                ? completedFuture(HookTool.MISUSED)
                : Futures.map(
                    outputOf(call.get(), project), output -> HookTool.replyTo(request, output)));
  }

  /** An agent whose hooks are commands reports its conversation by another way than this link. */
  @Override
  public JsonNode marked(JsonNode message) {
    return HookTool.marked(
            message,
            () ->
                session
                    .or(() -> agent.flatMap(it -> host.questions().conversationOf(it.pid())))
                    .or(() -> saved))
        .orElse(message);
  }

  private CompletableFuture<String> outputOf(HookCall call, CompletableFuture<Project> found) {
    CompletableFuture<JsonNode> answer = new CompletableFuture<>();
    Cancellable timer =
        host.scheduler()
            .schedule(
                HookCall.PATIENCE, () -> answer.completeExceptionally(new TimeoutException()));
    Futures.whenDone(answer, timer::cancel);
    Futures.whenDone(
        found.thenApplyAsync(project -> ask(call, project, answer), host.executor()),
        answer::complete,
        answer::completeExceptionally);
    CompletableFuture<String> output = call.output(answer, HookCall.PATIENCE);
    Futures.whenCancelled(output, () -> answer.cancel(true));
    return output;
  }

  /** Blocks, until {@code awaited} is done at the latest. */
  private JsonNode ask(HookCall call, Project project, CompletableFuture<?> awaited) {
    note(call.session());
    try {
      return call.answer(
          project.directory(),
          (question, request) -> {
            CompletableFuture<ObjectNode> reply =
                host.questions()
                    .ask(question, request.put("pid", relay), project, moved -> Cancellable.NONE);
            Futures.whenDone(awaited, () -> reply.cancel(true));
            return reply.join();
          });
    } catch (IOException e) {
      throw new CompletionException(e);
    }
  }

  private void note(String id) {
    if (!session.equals(Optional.of(id))) {
      session = Optional.of(id);
      agent.ifPresent(process -> process.noteSession(id));
    }
  }
}
