package dev.pluginhost.plugin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.protocol.call.Invocation;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.testing.TestFiles;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** An agent that keeps what it is told, grants only the permission "read" and accepts questions. */
public final class FakeAgent implements Caller {
  public final List<ObjectNode> progress = new CopyOnWriteArrayList<>();
  public final List<String> questions = new CopyOnWriteArrayList<>();

  public Invocation invocation(String tool, ObjectNode arguments) {
    ObjectNode params = Json.object().put("name", tool).set("arguments", arguments);
    return new Invocation(
        tool, params, this, (permission, patterns) -> completedFuture(permission.equals("read")));
  }

  @Override
  public String sessionId() {
    return "session";
  }

  @Override
  public void progress(ObjectNode params) {
    progress.add(params);
  }

  @Override
  public boolean canElicit() {
    return true;
  }

  @Override
  public CompletableFuture<Reply> elicit(ObjectNode params) {
    questions.add(params.path("message").asText());
    return completedFuture(
        new Reply.Result(TestFiles.json("{'action': 'accept', 'content': {'allow': true}}")));
  }
}
