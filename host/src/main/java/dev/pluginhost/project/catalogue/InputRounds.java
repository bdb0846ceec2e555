package dev.pluginhost.project.catalogue;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.call.Backchannel;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.call.Undelivered;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.Modern;
import dev.pluginhost.upstream.connection.Roots;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Sees a request through to its result when a modern server asks for input on the way. The agent is
 * asked in its own era's manner, and rules and hooks see one call.
 */
record InputRounds(
    Function<ObjectNode, CompletableFuture<Reply>> send,
    Caller caller,
    boolean isToolCall,
    String server,
    Path root) {
  private static final int MAX_ROUNDS = 100;

  CompletableFuture<Reply> run(ObjectNode params) {
    return round(params, 1);
  }

  private CompletableFuture<Reply> round(ObjectNode params, int number) {
    return Futures.then(
        send.apply(params),
        reply -> {
          if (!(reply instanceof Reply.Result result)
              || !result.value().path("resultType").asText().equals(Modern.INPUT_REQUIRED)) {
            boolean turnedAway =
                number > 1 && Undelivered.in(reply).filter(Undelivered.NOT_RUN::equals).isPresent();
            return completedFuture(
                turnedAway ? cutOff("the input did not reach it. " + causeOf(reply)) : reply);
          }
          if (number == MAX_ROUNDS) {
            return completedFuture(
                marked(
                    Reply.fault(
                        JsonRpc.INTERNAL_ERROR,
                        "The server still asks for input after the limit of "
                            + MAX_ROUNDS
                            + " rounds")));
          }
          return Futures.then(
              inTime(gather(result.value().path("inputRequests"))),
              gathered ->
                  gathered instanceof Reply.Result answers && Undelivered.in(gathered).isEmpty()
                      ? round(retry(params, result.value(), answers.value()), number + 1)
                      : completedFuture(marked(gathered)));
        });
  }

  private CompletableFuture<Reply> inTime(CompletableFuture<Reply> input) {
    return caller
        .deadline()
        .map(
            deadline ->
                deadline.limit(
                    input, () -> cutOff("the agent gave none within " + deadline.describe() + ".")))
        .orElse(input);
  }

  /** The server has had the call since the first round, whatever becomes of a later one. */
  private Reply cutOff(String why) {
    return Undelivered.MAY_HAVE_RUN.reply(
        isToolCall,
        "MCP server \"%s\" began the call and asked for input, but %s\nThe call may have run. Check its effect before you repeat it."
            .formatted(server, why));
  }

  private static Reply marked(Reply failure) {
    return failure instanceof Reply.Fault fault ? Undelivered.MAY_HAVE_RUN.mark(fault) : failure;
  }

  /** The first line of the supervisor's error. The rest says that nothing ran. */
  private static String causeOf(Reply notRun) {
    String text =
        notRun instanceof Reply.Fault fault
            ? fault.message()
            : ((Reply.Result) notRun).value().at("/content/0/text").asText();
    return text.lines().findFirst().orElse("");
  }

  /** The host knows the roots for an agent that does not. */
  private CompletableFuture<Reply> gather(JsonNode questions) {
    Backchannel agent = caller.backchannel();
    ObjectNode forAgent = Json.object();
    ObjectNode own = Json.object();
    for (Map.Entry<String, JsonNode> question : questions.properties()) {
      String method = question.getValue().path("method").asText();
      if (agent.canAnswer(method, question.getValue().path("params"))) {
        forAgent.set(question.getKey(), question.getValue());
      } else if (method.equals(Backchannel.ROOTS)) {
        own.set(question.getKey(), Roots.of(root));
      } else {
        return completedFuture(
            Reply.fault(
                JsonRpc.INVALID_REQUEST,
                "The server needs " + method + ", which this agent does not support"));
      }
    }
    if (forAgent.isEmpty()) {
      return completedFuture(new Reply.Result(own));
    }
    return Futures.map(
        agent.ask(forAgent),
        reply ->
            reply instanceof Reply.Result result && result.value() instanceof ObjectNode answers
                ? new Reply.Result(own.setAll(answers))
                : reply);
  }

  private static ObjectNode retry(ObjectNode params, JsonNode asked, JsonNode answers) {
    ObjectNode retry = Json.object().setAll(params);
    retry.remove(List.of("inputResponses", "requestState"));
    if (!answers.isEmpty()) {
      retry.set("inputResponses", answers);
    }
    return asked.has("requestState")
        ? retry.set("requestState", asked.path("requestState"))
        : retry;
  }
}
