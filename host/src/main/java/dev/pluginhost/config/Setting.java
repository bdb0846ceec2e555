package dev.pluginhost.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;

/**
 * A key under {@code pluginHost}. The reader, the JSON Schema and the manual's table all follow
 * this list.
 */
public enum Setting {
  BACKOFF_INITIAL(
      "backoffInitial",
      Level.SERVER,
      positiveMillis(250),
      "First delay between background retries."),
  BACKOFF_MAX(
      "backoffMax",
      Level.SERVER,
      positiveMillis(10_000),
      "Longest delay between background retries."),
  LONG_OUTAGE(
      "longOutage",
      Level.SERVER,
      millis(300_000),
      "How long a server fails before `longOutageBackoffMax` applies."),
  LONG_OUTAGE_BACKOFF_MAX(
      "longOutageBackoffMax",
      Level.SERVER,
      positiveMillis(120_000),
      "Longest delay between retries in a long outage."),
  STABLE_AFTER(
      "stableAfter",
      Level.SERVER,
      millis(10_000),
      "How long a connection must last to reset the back-off."),
  ATTEMPT_SPACING(
      "attemptSpacing",
      Level.SERVER,
      millis(250),
      "Least time from a failed attempt's start to one that a call triggers."),
  ATTEMPT_PATIENCE(
      "attemptPatience",
      Level.SERVER,
      positiveMillis(5_000),
      "Age at which an attempt gives up its place among `concurrentStarts`, and at which a call replaces a remote one."),
  STARTUP_TIMEOUT(
      "startupTimeout",
      Level.SERVER,
      positiveMillis(30_000),
      "Deadline of the handshake, unless OpenCode's `timeout` gives one."),
  CATALOG_TIMEOUT(
      "catalogTimeout",
      Level.SERVER,
      positiveMillis(30_000),
      "Deadline of listing tools, unless OpenCode's `timeout` gives one."),
  EXECUTION_TIMEOUT(
      "executionTimeout",
      Level.SERVER,
      positiveMillis(3_600_000),
      "Deadline of a call, unless OpenCode's `timeout` gives one. Progress restarts it."),
  EXECUTION_CAP(
      "executionCap",
      Level.SERVER,
      positiveMillis(43_200_000),
      "Age of a call beyond which progress does not extend it."),
  HEALTH_INTERVAL(
      "healthInterval",
      Level.SERVER,
      millis(30_000),
      "Silence after which a connection is probed; 0 never probes a silent one."),
  HEALTH_TIMEOUT(
      "healthTimeout",
      Level.SERVER,
      positiveMillis(5_000),
      "Time that a server has to answer a probe."),
  LAZY(
      "lazy",
      Level.SERVER,
      flag(false),
      "Start a server whose tools are saved only when it is called."),
  IDLE_STOP(
      "idleStop",
      Level.SERVER,
      millis(0),
      "Stop a server this long after its last call ended; 0 never does."),

  REPLAY(
      "replay",
      Level.SERVER,
      choice("never", "idempotent"),
      "With `idempotent`, a cut-off call of a tool annotated read-only or idempotent is sent once more."),
  MAX_CALLS(
      "maxCalls",
      Level.SERVER,
      count(1024),
      "Requests that may be open to one server; more are refused."),
  ELICITATION(
      "elicitation", Level.SERVER, flag(true), "Tell the server that it may ask the person."),
  SAMPLING(
      "sampling", Level.SERVER, flag(true), "Tell the server that it may ask the agent's model."),
  ROOTS("roots", Level.SERVER, flag(true), "Offer the server the project's directory as its root."),
  PER_AGENT(
      "perAgent",
      Level.SERVER,
      flag(false),
      "Give each agent's session a connection, and so a process, of its own."),
  MAX_AGENTS(
      "maxAgents",
      Level.SERVER,
      count(16),
      "Agents that may have a process of their own under `perAgent`; more are refused."),

  TOOL_SEARCH(
      "toolSearch",
      Level.PROJECT,
      flag(false),
      "Show agents on `/mcp` a few tools that search, describe and call, in place of the list."),
  RECORD_ARGUMENTS(
      "recordArguments",
      Level.PROJECT,
      flag(false),
      "Show the arguments of recent calls on the dashboard."),
  ASK(
      "ask",
      Level.PROJECT,
      choice("elicit", "agent"),
      "What an `ask` rule does: `elicit` asks the person through the agent, `agent` leaves approval to the agent's own prompts."),
  GUARD_RESOURCES(
      "guardResources",
      Level.PROJECT,
      flag(false),
      "Apply rules and before-hooks to reads of resources."),
  GUARD_PROMPTS(
      "guardPrompts", Level.PROJECT, flag(false), "Apply rules and before-hooks to prompts."),
  OPEN_CODE_ONLY_TOOLS(
      "openCodeOnlyTools",
      Level.PROJECT,
      choice("mark", "hide"),
      "What the list does with a plugin's tool once it has failed for lack of OpenCode."),
  FIRST_LIST_WAIT(
      "firstListWait",
      Level.PROJECT,
      millis(10_000),
      "How long after a project opens its tool list waits for servers and plugins that have no saved catalogue."),
  PROJECT_IDLE_CLOSE(
      "projectIdleClose",
      Level.PROJECT,
      millis(1_800_000),
      "Disuse after which a project other than the host's own is closed; 0 closes it only at `maxProjects`."),
  RELOAD_DELAY(
      "reloadDelay",
      Level.PROJECT,
      millis(200),
      "How long a changed file must be still before it applies."),
  RELOAD_DELAY_IF_EMPTY(
      "reloadDelayIfEmpty",
      Level.PROJECT,
      millis(2_000),
      "The same for a file that is empty or gone."),
  HOOK_WAIT(
      "hookWait",
      Level.PROJECT,
      millis(60_000),
      "How long after a project opens calls wait for its plugins to load."),
  ENGINE(
      "engine",
      Level.PROJECT,
      new Type.ChoiceByName(new Type.Choice(List.of("auto", "graaljs", "bun"))),
      "What runs JavaScript plugins: `auto`, `graaljs` or `bun`, or an object that gives one for each plugin id."),
  PLUGIN_LOAD_TIMEOUT(
      "pluginLoadTimeout",
      Level.PROJECT,
      positiveMillis(90_000),
      "Deadline of loading and starting one plugin."),
  PLUGIN_INSTALL_TIMEOUT(
      "pluginInstallTimeout",
      Level.PROJECT,
      positiveMillis(180_000),
      "Deadline of installing npm packages."),
  PLUGIN_BUSY_LIMIT(
      "pluginBusyLimit",
      Level.PROJECT,
      positiveMillis(30_000),
      "How long a JavaScript plugin may compute without yielding."),

  PLUGIN_HEAP_MEGABYTES(
      "pluginHeapMegabytes",
      Level.HOST,
      count(1024),
      "Heap of a worker that runs JavaScript plugins, and memory of a plugin on Bun."),
  CONCURRENT_STARTS(
      "concurrentStarts", Level.HOST, count(8), "Background attempts that may start at once."),
  MAX_PROJECTS(
      "maxProjects",
      Level.HOST,
      count(512),
      "Projects that may be open, and again as many for OpenCode's bridge."),
  MAX_SOCKETS("maxSockets", Level.HOST, count(8192), "Sockets that may be open to the host."),
  LOG_FORMAT(
      "logFormat",
      Level.HOST,
      choice("text", "json"),
      "With `json`, each log entry is one JSON object."),
  DRAIN_TIMEOUT(
      "drainTimeout",
      Level.HOST,
      millis(10_000),
      "How long calls in flight may take to finish when the host is stopped."),
  HOST_IDLE_EXIT(
      "hostIdleExit",
      Level.HOST,
      millis(600_000),
      "Disuse after which a host that was started on demand ends; 0 never ends it."),
  TERM_AFTER(
      "termAfter",
      Level.HOST,
      millis(1_000),
      "Time from closing a server's standard input to SIGTERM."),
  KILL_AFTER("killAfter", Level.HOST, millis(2_000), "Time from SIGTERM to SIGKILL.");

  /** The narrowest thing that a setting can differ for. */
  public enum Level {
    /** At the top level, or in one server's entry. */
    SERVER,
    /** At the top level. */
    PROJECT,
    /** At the top level of the global config, read when the host starts. */
    HOST
  }

  /** The values that a setting takes. */
  @SuppressWarnings("Immutable")
  sealed interface Type {
    /** A whole number of at least {@code minimum}. */
    record Whole(long byDefault, long minimum, String unit) implements Type {}

    record Flag(boolean byDefault) implements Type {}

    /** One of some words; the first is the default. */
    record Choice(List<String> words) implements Type {}

    /** One word for all, or an object with a word for each name, in which {@code *} is any text. */
    record ChoiceByName(Choice choice) implements Type {}
  }

  private final String key;
  private final Level level;

  @SuppressWarnings("ImmutableEnumChecker") // Records of primitives and an unmodifiable list.
  private final Type type;

  private final String description;

  Setting(String key, Level level, Type type, String description) {
    this.key = key;
    this.level = level;
    this.type = type;
    this.description = description;
  }

  public String key() {
    return key;
  }

  Level level() {
    return level;
  }

  Type type() {
    return type;
  }

  String description() {
    return description;
  }

  JsonNode byDefault() {
    if (type instanceof Type.Whole whole) {
      return LongNode.valueOf(whole.byDefault());
    }
    if (type instanceof Type.Flag flag) {
      return BooleanNode.valueOf(flag.byDefault());
    }
    Type.Choice choice =
        type instanceof Type.ChoiceByName byName ? byName.choice() : (Type.Choice) type;
    return TextNode.valueOf(choice.words().get(0));
  }

  private static Type millis(long byDefault) {
    return new Type.Whole(byDefault, 0, "ms");
  }

  /**
   * For a deadline that 0 would make impossible to meet, or a delay that keeps a loop from
   * spinning.
   */
  private static Type positiveMillis(long byDefault) {
    return new Type.Whole(byDefault, 1, "ms");
  }

  private static Type count(long byDefault) {
    return new Type.Whole(byDefault, 1, "");
  }

  private static Type flag(boolean byDefault) {
    return new Type.Flag(byDefault);
  }

  private static Type choice(String... words) {
    return new Type.Choice(List.of(words));
  }
}
