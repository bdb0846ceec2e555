package dev.pluginhost.cli;

import dev.pluginhost.cli.client.HostOptions;
import dev.pluginhost.cli.client.OpenScope;
import dev.pluginhost.project.TrustedDirectories;
import java.io.IOException;
import java.util.Optional;

/** {@code config} and {@code doctor} may see more of a directory than an agent there is given. */
final class TrustWarning {
  private TrustWarning() {}

  /** The warning that is due beside what they found in {@code examined}, or with no host. */
  static Optional<String> of(HostOptions options, Optional<OpenScope> examined) throws IOException {
    // An untrusted project has the warning itself, and the other two need no trust.
    return examined.isEmpty() || examined.get().kind() == OpenScope.Kind.TRUSTED
        ? new TrustedDirectories(options.shell().environment()).warningFor(options.directory())
        : Optional.empty();
  }
}
