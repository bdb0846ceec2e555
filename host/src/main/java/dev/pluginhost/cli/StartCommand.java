package dev.pluginhost.cli;

import static java.util.Objects.requireNonNull;

import dev.pluginhost.cli.client.HostStarter;
import dev.pluginhost.cli.client.Shell;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code start}: starts a host on demand for OpenCode's bridge, which cannot detach one itself. */
@Command(hidden = true)
final class StartCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec command;

  @Override
  public Integer call() throws IOException {
    HostStarter.findOrStart(Shell.of(requireNonNull(command)));
    return 0;
  }
}
