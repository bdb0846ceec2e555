package dev.pluginhost.cli.attach;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.JsonLines;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An agent behind an {@code attach} in this JVM, in the world's project. */
public final class AttachedAgent {
  final JsonLines lines;
  final JsonNode greeting;
  private long lastId;

  /** {@code variables} are names and values, beyond the world's. */
  public AttachedAgent(World world, String agent, String... variables) {
    this(world, SharedHost.forAgent(shell(world, variables), world.project, agent), Json.object());
  }

  /** {@code hello} is what it says of itself in {@code initialize}. */
  AttachedAgent(World world, SharedHost host, ObjectNode hello) {
    lines = connect(world, host);
    greeting = request("initialize", hello).path("result");
  }

  private static JsonLines connect(World world, SharedHost host) {
    Pipe toHost = TestFiles.unchecked(Pipe::open);
    Pipe toAgent = TestFiles.unchecked(Pipe::open);
    Attachment attachment = new Attachment(host, Channels.newOutputStream(toAgent.sink()));
    Thread serving =
        new Thread(
            () ->
                TestFiles.unchecked(
                    () -> {
                      attachment.serve(Channels.newInputStream(toHost.source()));
                      return null;
                    }));
    serving.setDaemon(true);
    serving.start();
    world.closeLater(attachment::end);
    return world.closeLater(
        new JsonLines(
            Channels.newInputStream(toAgent.source()), Channels.newOutputStream(toHost.sink())));
  }

  static Shell shell(World world, String... variables) {
    Map<String, String> more = new HashMap<>();
    for (int i = 0; i < variables.length; i += 2) {
      more.put(variables[i], variables[i + 1]);
    }
    PrintWriter nowhere = new PrintWriter(new StringWriter());
    return new Shell(world.environment().with(more), Optional.of(World.TOKEN), nowhere, nowhere);
  }

  public List<String> toolNames() {
    return request("tools/list", Json.object())
        .at("/result/tools")
        .valueStream()
        .map(tool -> tool.path("name").asText())
        .toList();
  }

  /** {@code arguments} are names and values. */
  public String text(String tool, String... arguments) {
    ObjectNode params = Json.object().put("name", tool);
    for (int i = 0; i < arguments.length; i += 2) {
      params.withObject("arguments").put(arguments[i], arguments[i + 1]);
    }
    return Agent.textOf(request("tools/call", params));
  }

  /** Returns the request's id, and does not wait. */
  long send(String method, ObjectNode params) {
    lines.send(JsonRpc.request(++lastId, method, params));
    return lastId;
  }

  private JsonNode request(String method, ObjectNode params) {
    return lines.answerTo(send(method, params));
  }
}
