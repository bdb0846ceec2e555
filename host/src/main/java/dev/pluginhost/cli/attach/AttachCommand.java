package dev.pluginhost.cli.attach;

import static java.util.Objects.requireNonNull;

import dev.pluginhost.cli.client.Shell;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code attach}: an MCP server on standard input and output, in front of the shared host. */
@Command(
    description =
        "Serve an agent on standard input and output from the shared host, starting it if need be.")
public final class AttachCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec command;

  @Option(
      names = "--directory",
      paramLabel = "DIR",
      description = "The agent's project. Default: the current directory.")
  private @Nullable Path directory;

  @Option(
      names = "--agent",
      paramLabel = "AGENT",
      description = "Which agent this is, as \"install\" calls it.")
  private String agent = SharedHost.OTHER_AGENT;

  @Override
  public Integer call() throws IOException {
    Shell shell = Shell.of(requireNonNull(command));
    // An editor with no folder open passes its placeholder on as it is.
    boolean placeholder = directory != null && directory.toString().startsWith("${");
    SharedHost host =
        SharedHost.forAgent(shell, shell.directory(placeholder ? null : directory), agent);
    Attachment attachment =
        new Attachment(host, new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
    // Many agents end a server by a signal.
    Runtime.getRuntime().addShutdownHook(new Thread(attachment::end));
    attachment.serve(System.in);
    return 0;
  }
}
