package dev.pluginhost.cli.attach;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.cli.client.Shell;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code hook claude}: Claude Code's PreToolUse hook, answered by the plugins' before-hooks. */
@Command(
    description = "Answer an agent's hook from standard input. \"install claude\" sets this up.")
public final class HookCommand implements Callable<Integer> {
  /** Less than the timeout that "install claude" writes, at which Claude Code runs the call. */
  private static final Duration PATIENCE = Duration.ofSeconds(150);

  @Spec private @Nullable CommandSpec command;

  @Parameters(paramLabel = "AGENT", description = "Only claude.")
  private String agent = "";

  @Override
  public Integer call() throws IOException {
    if (!agent.equals("claude")) {
      throw new CommandException(
          CommandException.USAGE, "There is a hook for \"claude\" only, not \"" + agent + "\"");
    }
    Shell shell = Shell.of(requireNonNull(command));
    answer(shell, System.in, PATIENCE)
        .map(output -> output.put("hookEventName", "PreToolUse"))
        .ifPresent(output -> shell.out().println(Json.object().set("hookSpecificOutput", output)));
    return 0;
  }

  /** Never "allow", which would skip the user's own approval prompt. */
  static Optional<ObjectNode> answer(Shell shell, InputStream in, Duration patience) {
    return CompletableFuture.supplyAsync(() -> answer(shell, in))
        .exceptionally(failure -> Optional.of(unchecked(Text.of(Futures.unwrap(failure)))))
        .completeOnTimeout(
            Optional.of(unchecked("the plugins did not answer within " + Text.of(patience))),
            patience.toMillis(),
            MILLISECONDS)
        .join();
  }

  private static Optional<ObjectNode> answer(Shell shell, InputStream in) {
    try {
      JsonNode input = Json.parse(in.readNBytes(Json.MAX_MESSAGE_BYTES));
      if (!input.path("tool_name").isTextual()
          || !(input.get("tool_input") instanceof ObjectNode arguments)) {
        throw new IOException("the hook's input needs \"tool_name\" and \"tool_input\"");
      }
      ClaudeTool tool = ClaudeTool.named(input.path("tool_name").asText());
      return tool.isServedByHost() ? Optional.empty() : ask(shell, input, tool, arguments);
    } catch (IOException | CommandException | InvalidPathException e) {
      return Optional.of(
          unchecked(e instanceof IOException unread ? Json.reason(unread) : Text.of(e)));
    }
  }

  /** Claude Code runs the call when a hook fails, and a guard may have meant to stop it. */
  private static ObjectNode unchecked(String reason) {
    return decision("ask", "plugin-host could not check this call: " + reason);
  }

  private static Optional<ObjectNode> ask(
      Shell shell, JsonNode input, ClaudeTool tool, ObjectNode arguments) throws IOException {
    Path cwd = Path.of(input.path("cwd").asText(shell.environment().directory().toString()));
    Path project =
        shell.directory(shell.environment().get("CLAUDE_PROJECT_DIR").map(Path::of).orElse(cwd));
    ObjectNode asked = tool.toOpenCode(arguments, cwd, project);
    ObjectNode request = Json.object().put("tool", tool.name()).set("args", asked);
    request.put("sessionID", input.path("session_id").asText("claude"));
    HttpURLConnection response =
        new SharedHost(shell, project)
            .post("/api/hooks/before", Map.of(), Json.bytes(request), sent -> {});
    JsonNode verdict = HostClient.body(response);
    if (verdict.path("decision").asText().equals("block")) {
      return Optional.of(decision("deny", verdict.path("reason").asText()));
    }
    if (!(verdict.get("args") instanceof ObjectNode allowed)) {
      throw new IOException(verdict.path("message").asText("HTTP " + response.getResponseCode()));
    }
    return allowed.equals(asked)
        ? Optional.empty()
        : Optional.of(Json.object().set("updatedInput", tool.toClaude(allowed)));
  }

  private static ObjectNode decision(String decision, String reason) {
    return Json.object()
        .put("permissionDecision", decision)
        .put("permissionDecisionReason", reason);
  }
}
