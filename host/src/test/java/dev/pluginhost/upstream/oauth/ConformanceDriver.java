package dev.pluginhost.upstream.oauth;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.Ports;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * The client that the MCP conformance suite runs: a host, an agent that uses all that it lists, and
 * a user who logs in when told to. The driver itself speaks only to the host.
 */
public final class ConformanceDriver {
  /** The host never logs in by itself, so it is the user who gives up. */
  private static final int MAX_LOGINS = 3;

  private final World world;
  private final JsonNode context;

  private ConformanceDriver(World world, JsonNode context) {
    this.world = world;
    this.context = context;
  }

  public static void main(String[] args) throws Exception {
    int exitCode;
    try (World world = new World()) {
      JsonNode context = Json.parse(System.getenv().getOrDefault("MCP_CONFORMANCE_CONTEXT", "{}"));
      exitCode = new ConformanceDriver(world, context).run(args[args.length - 1]) ? 0 : 1;
    }
    System.exit(exitCode);
  }

  private boolean run(String url) {
    world.configure(config(url));
    RunningHost host = world.start();
    for (int logins = 0; wantsLogin(host); logins++) {
      if (logins == MAX_LOGINS || !logIn()) {
        return false;
      }
    }
    return state(host).equals("connected");
  }

  private ObjectNode config(String url) {
    ObjectNode config = Json.object();
    ObjectNode entry = config.withObject("/mcp/a").put("type", "remote").put("url", url);
    boolean modern = "2026-07-28".equals(System.getenv("MCP_CONFORMANCE_PROTOCOL_VERSION"));
    entry.put("protocol", modern ? "2026-07-28" : "legacy");
    ObjectNode oauth =
        entry
            .putObject("oauth")
            .put("callback_port", Ports.reserve())
            .put("client_id", context.path("client_id").asText())
            .put("client_secret", context.path("client_secret").asText());
    if ("auth/basic-cimd".equals(System.getenv("MCP_CONFORMANCE_SCENARIO"))) {
      // The suite expects this id, and does not pass it in the context.
      oauth.put("client_metadata_url", "https://conformance-test.local/client-metadata.json");
    }
    return config;
  }

  private boolean logIn() {
    World.Ran login = Visitor.logIn(world, "a");
    System.out.print(login.out() + login.err());
    return login.exitCode() == 0;
  }

  private boolean wantsLogin(RunningHost host) {
    Wait.until(() -> !state(host).equals("pending"));
    String state = state(host);
    if (!state.equals("connected")) {
      return state.equals("needs_auth");
    }
    String results = useEverything(host).toString();
    System.out.println(results);
    return results.contains("mcp auth a");
  }

  private List<JsonNode> useEverything(RunningHost host) {
    Agent agent = host.agent("/mcp/a", TestFiles.json("{\"elicitation\":{}}"));
    agent.answerWith(request -> TestFiles.json("{\"action\":\"accept\",\"content\":{}}"));
    List<JsonNode> results = new ArrayList<>();
    BiConsumer<String, JsonNode> ask =
        (method, params) -> results.add(Wait.get(agent.request(method, (ObjectNode) params)));
    if (context.has("toolCalls")) {
      context.path("toolCalls").forEach(call -> ask.accept("tools/call", call));
      return results;
    }
    agent.tools().forEach(tool -> ask.accept("tools/call", callOf(tool)));
    for (JsonNode prompt : list(agent, "prompts")) {
      ask.accept("prompts/get", Json.object().set("name", prompt.get("name")));
    }
    for (JsonNode resource : list(agent, "resources")) {
      ask.accept("resources/read", Json.object().set("uri", resource.get("uri")));
    }
    return results;
  }

  private static String state(RunningHost host) {
    return host.status("a").path("status").asText();
  }

  private static JsonNode list(Agent agent, String kind) {
    return Wait.get(agent.request(kind + "/list", Json.object())).path("result").path(kind);
  }

  private static ObjectNode callOf(JsonNode tool) {
    ObjectNode call = Json.object().set("name", tool.get("name"));
    ObjectNode arguments = call.putObject("arguments");
    for (JsonNode required : tool.at("/inputSchema/required")) {
      String name = required.asText();
      String type = tool.at("/inputSchema/properties").path(name).path("type").asText();
      arguments.set(name, PlainJson.tree(type.matches("number|integer") ? (Object) 2 : "text"));
    }
    return call;
  }
}
