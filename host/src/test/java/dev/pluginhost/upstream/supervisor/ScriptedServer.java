package dev.pluginhost.upstream.supervisor;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import dev.pluginhost.api.transport.CloseReason;
import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.api.transport.SendOutcome;
import dev.pluginhost.api.transport.Transport;
import dev.pluginhost.api.transport.TransportListener;
import dev.pluginhost.api.transport.TransportProvider;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.Revisions;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.upstream.transport.http.SessionVerdicts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** A transport whose far end the test plays, one message at a time and on one thread. */
final class ScriptedServer implements TransportProvider {
  final List<Wire> wires = new ArrayList<>();

  /** The methods that are answered at once. Others wait in {@link Wire#unanswered}. */
  final Set<String> answers =
      new HashSet<>(Set.of("initialize", "tools/list", "ping", "tools/call"));

  boolean unreachable;

  /**
   * Whether every other connection keeps back a call's verdict until its response, as HTTP does.
   */
  boolean alternatesWithHttp;

  /** A new connection gets this verdict for its calls. */
  SendOutcome callVerdict = SendOutcome.SENT;

  @Override
  public Set<String> schemes() {
    return Set.of("test");
  }

  @Override
  public Transport open(Endpoint endpoint, TransportListener listener) throws IOException {
    Wire wire = new Wire(wires.size(), endpoint, listener);
    wires.add(wire);
    if (unreachable) {
      wire.closed = true;
      throw new IOException("wire " + wire.number + " is unreachable");
    }
    return wire;
  }

  Wire last() {
    return Iterables.getLast(wires);
  }

  List<Wire> open() {
    return wires.stream().filter(wire -> !wire.closed).toList();
  }

  long runsOf(String tag) {
    return wires.stream()
        .flatMap(wire -> wire.received.stream())
        .filter(message -> message.at("/params/arguments/tag").asText().equals(tag))
        .count();
  }

  final class Wire implements Transport {
    final int number;
    final Endpoint endpoint;
    final TransportListener listener;
    final List<JsonNode> received = new ArrayList<>();
    final List<JsonNode> unanswered = new ArrayList<>();
    final List<String> tools = new ArrayList<>(List.of("one", "two", "three"));
    final Map<JsonNode, CompletableFuture<SendOutcome>> posts = new LinkedHashMap<>();
    final SessionVerdicts http;
    SendOutcome verdict = callVerdict;

    /** Writes fail, and nothing has told the host. */
    boolean broken;

    byte[] lastSent;
    boolean listed;
    boolean closed;

    Wire(int number, Endpoint endpoint, TransportListener listener) {
      this.number = number;
      this.endpoint = endpoint;
      this.listener = listener;
      http = new SessionVerdicts(listener);
      Collections.rotate(tools, number);
    }

    @Override
    public CompletableFuture<SendOutcome> send(byte[] bytes) {
      lastSent = bytes;
      JsonNode message = TestFiles.unchecked(() -> Json.parse(bytes));
      String method = message.path("method").asText();
      boolean isCall = method.equals("tools/call");
      SendOutcome outcome =
          broken || closed
              ? new SendOutcome.NotSent("wire " + number + " is broken")
              : http.beforeSending(message).orElse(isCall ? verdict : SendOutcome.SENT);
      if (!(outcome instanceof SendOutcome.NotSent)) {
        received.add(message);
      }
      if (outcome instanceof SendOutcome.Sent && message.has("id") && message.has("method")) {
        unanswered.add(message);
        if (answers.contains(method)) {
          answer(message);
        } else if (isCall && alternatesWithHttp && number % 2 == 0) {
          return posts.computeIfAbsent(message, posted -> new CompletableFuture<>());
        }
      }
      return completedFuture(outcome);
    }

    @Override
    public void close() {
      closed = true;
    }

    long count(String method) {
      return received.stream()
          .filter(message -> message.path("method").asText().equals(method))
          .count();
    }

    void drop() {
      broken = true;
      listener.onClosed(CloseReason.of("wire " + number + " dropped"));
      List.copyOf(posts.keySet())
          .forEach(call -> endPost(call, new SendOutcome.MaybeSent("reset")));
    }

    /** Answers a call that has run, with an HTTP status that is no success. */
    void answerUnder(int status, JsonNode call, String words) {
      unanswered.remove(call);
      endPost(call, http.of(call, status, JsonRpc.error(call.path("id"), -32001, words)));
    }

    private void endPost(JsonNode request, SendOutcome outcome) {
      Optional.ofNullable(posts.remove(request)).ifPresent(post -> post.complete(outcome));
    }

    void answerAll() {
      while (!unanswered.isEmpty()) {
        answer(unanswered.get(0));
      }
    }

    void answer(JsonNode request) {
      unanswered.remove(request);
      ObjectNode result = Json.object();
      switch (request.path("method").asText()) {
        case "initialize" ->
            result
                .put("protocolVersion", Revisions.LATEST)
                .putObject("capabilities")
                .putObject("tools");
        case "tools/list" -> {
          listed = true;
          ArrayNode list = result.putArray("tools");
          tools.forEach(
              name ->
                  list.addObject()
                      .put("name", name)
                      .put("description", endpoint.toString())
                      .putObject("inputSchema")
                      .put("type", "object"));
        }
        default ->
            result
                .putArray("content")
                .addObject()
                .put("text", "ran " + request.at("/params/arguments/tag").asText());
      }
      say(JsonRpc.result(request.path("id"), result));
      endPost(request, SendOutcome.SENT);
    }

    void reject(JsonNode request) {
      unanswered.remove(request);
      say(JsonRpc.error(request.path("id"), JsonRpc.INTERNAL_ERROR, "wire " + number + " says no"));
      endPost(request, SendOutcome.SENT);
    }

    void say(JsonNode message) {
      listener.onMessage(Json.bytes(message));
    }
  }
}
