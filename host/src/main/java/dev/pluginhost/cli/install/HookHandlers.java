package dev.pluginhost.cli.install;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.HostIdentity;
import dev.pluginhost.cli.client.Program;
import dev.pluginhost.serve.conversation.Gate;
import dev.pluginhost.serve.hook.HookEvent;
import dev.pluginhost.serve.hook.HookTable;
import dev.pluginhost.serve.hook.HookTables;
import dev.pluginhost.serve.hook.HookTool;
import dev.pluginhost.serve.hook.Moment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What an agent is to run for each of its events, in the form that its settings take. */
record HookHandlers(Path file, HookTable table, Program program, Environment environment) {
  /** Longer than the host's start plus its wait for plugins. */
  private static final Duration TIMEOUT = Duration.ofMinutes(3);

  private static final Pattern OUR_COMMAND =
      Pattern.compile(
          "(?s).*plugin-host.* hook (claude|codex|gemini)\\b.*|.*--dry-run.*plugin-host cannot run.*");

  /** One hook, with the event and the pattern that it stands under. */
  record Handler(String event, String matcher, ObjectNode hook) {}

  List<Handler> all() {
    List<Handler> handlers = new ArrayList<>();
    boolean callsTool = table.has(HookTable.Trait.CALLS_TOOLS);
    for (HookEvent event : table.events()) {
      handlers.add(
          new Handler(event.name(), event.matcher(), callsTool ? toolCall(event) : command(event)));
    }
    if (callsTool) {
      startCheck()
          .ifPresent(hook -> handlers.add(new Handler("SessionStart", "startup|resume", hook)));
    }
    return handlers;
  }

  /** Also what earlier releases wrote. */
  static boolean isOurs(JsonNode hook) {
    if (hook.path("type").asText().equals("mcp_tool")) {
      return hook.path("server").asText().equals(HostIdentity.NAME)
          && hook.path("tool").asText().equals(HookTool.NAME);
    }
    return OUR_COMMAND
        .matcher(
            Stream.concat(Stream.of(hook.path("command")), hook.path("args").valueStream())
                .map(JsonNode::asText)
                .collect(joining(" ")))
        .matches();
  }

  private ObjectNode toolCall(HookEvent event) {
    ObjectNode hook =
        Json.object()
            .put("type", "mcp_tool")
            .put("server", HostIdentity.NAME)
            .put("tool", HookTool.NAME);
    ObjectNode input =
        hook.putObject("input").put("agent", table.agent()).put("hook_event_name", event.name());
    event.fields().forEach(field -> input.put(field, "${" + field + "}"));
    hook.put("timeout", (int) TIMEOUT.toSeconds());
    return event.moment() == Moment.BEFORE ? hook.put("onFailure", "block") : hook;
  }

  /**
   * Gemini CLI runs the call after exit code 1, and blocks after 2. After any other hook a 2 would
   * drop the prompt, or send the model round again.
   */
  private ObjectNode command(HookEvent event) {
    List<String> words = program.commandLine("hook", table.agent());
    String gates = Gate.folder(environment) + (isWindows() ? "\\" : "/");
    String suffix = event.gate().suffix();
    int exitCode = event.moment() == Moment.BEFORE ? 2 : 1;
    String line =
        isWindows()
            ? ("try { [void](Get-Process -ErrorAction Stop -Id (Get-Content -ErrorAction Stop -LiteralPath"
                    + " (%s + [Environment]::GetEnvironmentVariable('GEMINI_SESSION_ID') + '%s'))); exit 0 } catch {};"
                    + " %s; [Console]::Error.WriteLine(%s); exit %s")
                .formatted(
                    forPowerShell(gates),
                    suffix,
                    exitIfItRuns(words),
                    forPowerShell(wayOut()),
                    exitCode)
            : "{ kill -0 \"$(<%s$GEMINI_SESSION_ID%s)\"; } 2>/dev/null || %s || { echo %s >&2; exit %s; }"
                .formatted(forShell(gates), suffix, shellLine(words), forShell(wayOut()), exitCode);
    return Json.object()
        .put("type", "command")
        .put("name", HostIdentity.NAME)
        .put("command", line)
        .put("timeout", (int) TIMEOUT.toMillis());
  }

  /**
   * An agent that cannot start {@code attach} blocks every call, and does not say why. This says
   * it, to the person and the model. The JVM only finds the program, and runs none of it.
   */
  private Optional<ObjectNode> startCheck() {
    List<String> words = new ArrayList<>(program.commandLine());
    words.add(1, "--dry-run");
    ObjectNode notice = Json.object().put("systemMessage", wayOut());
    notice
        .putObject("hookSpecificOutput")
        .put("hookEventName", "SessionStart")
        .put("additionalContext", wayOut());
    ObjectNode hook = Json.object().put("type", "command");
    if (!isWindows()) {
      return Optional.of(
          hook.put(
              "command",
              "%s >/dev/null 2>&1 || printf %%s %s"
                  .formatted(shellLine(words), forShell(notice.toString()))));
    }
    // No quoting suits every shell there, and only Claude Code can be told to use none.
    String script = exitIfItRuns(words) + "; " + forPowerShell(notice.toString());
    hook.put("command", "powershell.exe")
        .putArray("args")
        .add("-NoProfile")
        .add("-Command")
        .add(script);
    return Optional.of(hook).filter(it -> table.equals(HookTables.CLAUDE));
  }

  private String wayOut() {
    return ("Java (%s) or the installed program is gone. While plugin-host cannot run, its guards block every tool call."
            + " The user can run `plugin-host install %s` with Java 17 or newer, or remove the hooks that name plugin-host from %s.")
        .formatted(program.java(), table.agent(), file);
  }

  private boolean isWindows() {
    return environment.os() == Environment.Os.WINDOWS;
  }

  private static String shellLine(List<String> words) {
    return words.stream().map(HookHandlers::forShell).collect(joining(" "));
  }

  private static String forShell(String word) {
    return word.matches("[\\w/.@:=+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  private static String exitIfItRuns(List<String> words) {
    return "try { & %s; if ($LASTEXITCODE -eq 0) { exit 0 } } catch {}"
        .formatted(
            forPowerShell(words.get(0))
                + words.stream()
                    .skip(1)
                    .map(word -> " " + (word.matches("[a-z]+") ? word : forPowerShell(word)))
                    .collect(joining()));
  }

  /** PowerShell takes curly quotes for straight ones. */
  private static String forPowerShell(String word) {
    return "'" + word.replaceAll("['\u2018-\u201b]", "$0$0") + "'";
  }
}
