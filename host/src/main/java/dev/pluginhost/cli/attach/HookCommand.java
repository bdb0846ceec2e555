package dev.pluginhost.cli.attach;

import static java.util.Objects.requireNonNull;

import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.serve.hook.AgentProcess;
import dev.pluginhost.serve.hook.HookCall;
import dev.pluginhost.serve.hook.HookTable;
import dev.pluginhost.serve.hook.HookTables;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code hook}: an agent's hook as a command, answered by the plugins' hooks. */
@Command(description = "Answer an agent's hook from standard input. \"install\" sets this up.")
public final class HookCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec command;

  @Parameters(paramLabel = "AGENT", description = "One of claude, codex, gemini.")
  private String agent = "";

  @Override
  public Integer call() {
    HookTable table =
        HookTables.named(agent)
            .orElseThrow(
                () ->
                    new CommandException(
                        CommandException.USAGE,
                        "There are hooks for claude, codex and gemini, not \"" + agent + "\""));
    Shell shell = Shell.of(requireNonNull(command));
    String output = answer(shell, table, System.in, HookCall.PATIENCE);
    if (!output.isEmpty()) {
      shell.out().println(output);
    } else if (table.equals(HookTables.GEMINI)) {
      // Without it, Gemini CLI takes any warning of the JVM for a message to the person.
      shell.out().println("{}");
    }
    return 0;
  }

  static String answer(Shell shell, HookTable table, InputStream in, Duration patience) {
    HookCall call;
    try {
      call = new HookCall(table, Json.parse(in.readNBytes(Json.MAX_MESSAGE_BYTES)));
    } catch (IOException | RuntimeException | Error e) {
      String reason = e instanceof IOException unread ? Json.reason(unread) : Text.of(e);
      return new HookCall(table, Json.object()).unanswered(reason).toString();
    }
    AgentProcess process = new AgentProcess(shell.environment(), ProcessHandle.current());
    process.noteSession(call.session());
    return new HookRelay(call, process.pid()).answer(() -> hostOf(shell, table, call), patience);
  }

  /** Gemini CLI and Cursor set Claude Code's variable too. Codex can only have inherited it. */
  private static SharedHost hostOf(Shell shell, HookTable table, HookCall call) throws IOException {
    Optional<Path> project =
        shell
            .environment()
            .get("CLAUDE_PROJECT_DIR")
            .filter(set -> !table.equals(HookTables.CODEX))
            .map(Path::of)
            .or(call::cwd);
    return SharedHost.forHook(shell, shell.directory(project.orElse(null)), table.agent());
  }
}
