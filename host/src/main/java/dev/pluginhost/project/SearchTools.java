package dev.pluginhost.project;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.Lists;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.HostIdentity;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.project.catalogue.Route;
import dev.pluginhost.project.catalogue.ToolId;
import dev.pluginhost.project.catalogue.ToolIndex;
import dev.pluginhost.project.catalogue.ToolTable;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.protocol.call.Reply;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * The fixed handful of tools that stand in for a large list. A call through them is a call of the
 * real tool, which is the one that rules and hooks see.
 */
record SearchTools(ToolTable real, ToolCalls calls) {
  private static final String SEARCH = "host_search_tools";
  private static final String DESCRIBE = "host_describe_tool";
  private static final String CALL = "host_call_tool";
  private static final int DEFAULT_HITS = 8;
  private static final int MAX_HITS = 50;

  private static final List<ObjectNode> DEFINITIONS =
      List.of(
          define(
              SEARCH,
              "Find tools by what they do. Many more tools exist than are listed; search before you conclude that one is missing.",
              true,
              "query",
              "string",
              "Words that describe the task",
              "limit",
              "integer",
              "How many to return, " + DEFAULT_HITS + " unless given"),
          define(
              DESCRIBE,
              "Get a tool's full description and input schema.",
              true,
              "name",
              "string",
              "As " + SEARCH + " gave it"),
          define(
              CALL,
              "Call a tool that " + SEARCH + " found.",
              false,
              "name",
              "string",
              "The tool",
              "arguments",
              "object",
              "As its input schema says"));

  /** An index lives as long as its table, and is built when first searched. */
  private static final LoadingCache<ToolTable, ToolIndex> INDEXES =
      CacheBuilder.newBuilder()
          .weakKeys()
          .build(CacheLoader.from((ToolTable table) -> new ToolIndex(table.listed())));

  static boolean isOne(String name) {
    return name.equals(SEARCH) || name.equals(DESCRIBE) || name.equals(CALL);
  }

  ToolTable listed() {
    Stream<Route> own =
        DEFINITIONS.stream()
            .map(
                tool ->
                    new Route(
                        new ToolId(true, HostIdentity.NAME, tool.path("name").asText()),
                        tool,
                        call -> call(call.params(), call.caller())));
    return ToolTable.plain(
        Stream.concat(own, real.find(StatusTool.NAME).filter(real::isListed).stream()).toList(),
        hidden -> false);
  }

  CompletableFuture<Reply> call(ObjectNode params, Caller caller) {
    JsonNode arguments = params.path("arguments");
    String tool = params.path("name").asText();
    if (tool.equals(SEARCH)) {
      return completedFuture(
          search(arguments.path("query").asText(), arguments.path("limit").asInt(DEFAULT_HITS)));
    }
    String name = arguments.path("name").asText();
    Reply unknown =
        Reply.toolError("There is no tool \"" + name + "\". " + SEARCH + " finds the right name.");
    if (tool.equals(DESCRIBE)) {
      return completedFuture(
          real.find(name)
              .filter(real::isListed)
              .map(Route::definition)
              .map(Reply::text)
              .orElse(unknown));
    }
    if (arguments.hasNonNull("arguments") && !arguments.path("arguments").isObject()) {
      return completedFuture(Reply.toolError("\"arguments\" must be an object."));
    }
    ObjectNode inner = Json.object().setAll(params);
    inner
        .put("name", name)
        .set(
            "arguments",
            arguments.hasNonNull("arguments") ? arguments.path("arguments") : Json.object());
    return Futures.map(
        calls.call(inner, caller),
        reply -> reply.equals(ToolCalls.unknown(name)) ? unknown : reply);
  }

  private Reply search(String query, int limit) {
    if (query.isBlank()) {
      // From an empty result, a model would conclude that there are no tools.
      return Reply.toolError("\"query\" must hold words that describe the task.");
    }
    ArrayNode hits = Json.array();
    for (JsonNode tool :
        INDEXES.getUnchecked(real).search(query, Math.max(1, Math.min(limit, MAX_HITS)))) {
      hits.addObject()
          .put("name", tool.path("name").asText())
          .put("description", Text.shorten(tool.path("description").asText(), 200));
    }
    return Reply.text(hits);
  }

  /** {@code properties} are triples of name, type and description; the first is required. */
  private static ObjectNode define(
      String name, String description, boolean readOnly, String... properties) {
    ObjectNode tool = Json.object().put("name", name).put("description", description);
    ObjectNode schema = tool.putObject("inputSchema").put("type", "object");
    for (List<String> property : Lists.partition(List.of(properties), 3)) {
      schema
          .withObjectProperty("properties")
          .putObject(property.get(0))
          .put("type", property.get(1))
          .put("description", property.get(2));
    }
    schema.putArray("required").add(properties[0]);
    tool.putObject("annotations").put("readOnlyHint", readOnly);
    return tool;
  }
}
