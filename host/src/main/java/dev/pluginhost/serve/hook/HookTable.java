package dev.pluginhost.serve.hook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.HostIdentity;
import dev.pluginhost.serve.conversation.Gate;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * All that is particular to one agent's hooks. {@code install} writes its events, calls are mapped
 * by its tools, and a test keeps the manual equal to both. The defaults are Claude Code's forms,
 * which the others have borrowed.
 */
public abstract class HookTable {
  private static final Pattern MCP_TOOL = Pattern.compile("mcp__(.+?)__(.+)");

  /** What an agent can do beyond running a command. */
  public enum Trait {
    /** A hook can call a tool over the agent's connection to the host. */
    CALLS_TOOLS,
    /** A hook is a line for a shell that knows the session, so a {@link Gate} can skip it. */
    READS_GATES,
    /** Text from a hook stays before the model until a compaction, which the agent reports. */
    REMEMBERS_CONTEXT,
    /** What the hook before a compaction prints goes to the model that summarises. */
    STEERS_COMPACTION
  }

  private final String agent;
  private final Set<Trait> traits;
  private final List<HookEvent> events;
  private final List<ToolRow> tools;

  HookTable(String agent, Set<Trait> traits, List<HookEvent> events, List<ToolRow> tools) {
    this.agent = agent;
    this.traits = traits;
    this.events = events;
    this.tools = tools;
  }

  /** The agent's word on the command line. */
  public String agent() {
    return agent;
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }

  public List<HookEvent> events() {
    return events;
  }

  List<ToolRow> tools() {
    return tools;
  }

  /** Nothing for one of the host's own tools, which meet the hooks when the call arrives. */
  Optional<ToolRow> toolIn(JsonNode input) {
    String name = input.path("tool_name").asText();
    Matcher mcp = MCP_TOOL.matcher(name);
    return mcp.matches() ? ofServer(mcp.group(1), mcp.group(2)) : Optional.of(builtIn(name));
  }

  final ToolRow builtIn(String name) {
    return tools.stream()
        .filter(row -> row.names().contains(name))
        .findFirst()
        .orElseGet(() -> ToolRow.of(Ascii.toLowerCase(name)));
  }

  Optional<ToolRow> ofServer(String server, String tool) {
    return server.equals(HostIdentity.NAME)
        ? Optional.empty()
        : Optional.of(ToolRow.of(server + "_" + tool));
  }

  ObjectNode deny(String reason) {
    return specific(
        "PreToolUse",
        Json.object().put("permissionDecision", "deny").put("permissionDecisionReason", reason));
  }

  /** With no "allow", which would skip the person's own approval. */
  ObjectNode runWith(ObjectNode arguments) {
    return specific("PreToolUse", Json.object().set("updatedInput", arguments));
  }

  /** What the tool gave that plugins know as {@code tool}. */
  abstract ToolOutput outputIn(JsonNode input, String tool);

  static ObjectNode specific(String event, ObjectNode fields) {
    return Json.object()
        .set("hookSpecificOutput", Json.object().put("hookEventName", event).setAll(fields));
  }
}
