package dev.pluginhost.cli;

import dev.pluginhost.cli.client.ChosenProject;
import dev.pluginhost.cli.client.OpenScope;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.project.TrustedDirectories;
import java.util.Optional;

/** {@code config} and {@code doctor} may see more of a directory than an agent there is given. */
final class TrustWarning {
  private TrustWarning() {}

  /** The warning that is due beside what they found in {@code project}. */
  static Optional<String> of(Shell shell, ChosenProject project) {
    // An untrusted project has the warning itself, and the other two need no trust.
    return project.open().map(scope -> scope.kind() == OpenScope.Kind.TRUSTED).orElse(true)
        ? new TrustedDirectories(shell.environment()).warningFor(project.directory())
        : Optional.empty();
  }
}
