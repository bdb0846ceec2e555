package dev.pluginhost.cli.logs;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.logging.Logs;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.cli.client.Suggestions;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code logs}: reads the files, so it needs no host, and follows through a host's restart. */
@Command(description = "Print the log of the host, or of one server or plugin.")
public final class LogsCommand implements Callable<Integer> {
  public static final int DEFAULT_ENTRIES = 200;

  private static final Duration POLL = Duration.ofMillis(100);

  @Spec private @Nullable CommandSpec command;

  @Parameters(arity = "0..1", paramLabel = "NAME", description = "A server or a plugin.")
  private @Nullable String name;

  @Option(
      names = {"-f", "--follow"},
      description = "Go on printing new entries, until Ctrl-C.")
  private boolean follow;

  @Option(
      names = {"-n", "--lines"},
      paramLabel = "N",
      description = "How many of the last entries to print. Default: ${DEFAULT-VALUE}.")
  private int limit = DEFAULT_ENTRIES;

  @Option(names = "--json", description = "Print JSON; with --follow, one entry a line.")
  private boolean json;

  @Override
  public Integer call() throws IOException {
    if (limit < 0) {
      throw new CommandException(CommandException.USAGE, "--lines must be 0 or more");
    }
    Shell shell = Shell.of(requireNonNull(command));
    LogReader log = new LogReader(shell.environment(), Optional.ofNullable(name));
    List<LogEntry> entries = log.next(limit);
    if (entries.isEmpty() && limit > 0) {
      String nothing =
          "The log in %s has nothing%s yet"
              .formatted(
                  Logs.folder(shell.environment().state()),
                  name == null ? "" : " about \"" + name + "\"");
      if (name != null && !follow) {
        throw new CommandException(
            CommandException.FAILED, nothing + Suggestions.among(name, log.subjects()));
      }
      shell.note(nothing);
    }
    if (json && !follow) {
      shell.printJson(
          Json.object()
              .set("data", Json.array().addAll(Lists.transform(entries, LogEntry::toJson))));
    } else {
      print(shell, entries);
    }
    if (follow) {
      follow(shell, log);
    }
    return 0;
  }

  /** It ends when nobody reads any more, as behind {@code head}. */
  private void follow(Shell shell, LogReader log) throws IOException {
    try {
      while (!shell.out().checkError()) {
        Thread.sleep(POLL.toMillis());
        print(shell, log.next(Integer.MAX_VALUE));
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }

  private void print(Shell shell, List<LogEntry> entries) {
    entries.forEach(entry -> shell.print(json ? entry.toJson().toString() : entry.show()));
  }
}
