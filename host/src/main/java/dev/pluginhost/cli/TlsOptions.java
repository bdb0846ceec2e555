package dev.pluginhost.cli;

import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.serve.http.HttpOptions;
import dev.pluginhost.serve.http.Tls;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code serve} that say who encrypts, without which it stays on loopback. */
final class TlsOptions {
  @Option(names = "--behind-tls-proxy", description = "State that a proxy in front provides TLS.")
  private boolean behindProxy;

  @Option(
      names = "--tls-cert",
      paramLabel = "FILE",
      description = "Serve HTTPS with this chain of certificates, in PEM.")
  private @Nullable Path certificate;

  @Option(names = "--tls-key", paramLabel = "FILE", description = "Its private key, in PEM.")
  private @Nullable Path key;

  HttpOptions applyTo(HttpOptions plain, Shell shell) {
    if (behindProxy && (certificate != null || key != null)) {
      throw usage("Give --behind-tls-proxy or --tls-cert, not both");
    }
    if (behindProxy) {
      if (!plain.requiresToken()) {
        throw usage("--no-auth is accepted on loopback only, and so not behind a proxy");
      }
      return plain.with(new Tls.ByProxy());
    }
    if (certificate != null && key != null) {
      Path here = shell.environment().directory();
      return plain.with(new Tls.Own(here.resolve(certificate), here.resolve(key)));
    }
    if (certificate != null || key != null) {
      throw usage("--tls-cert and --tls-key go together");
    }
    if (!plain.address().isLoopbackAddress()) {
      throw usage(
          "Beyond loopback the token would travel in the clear. Give --tls-cert and --tls-key,"
              + " or put a TLS proxy in front and add --behind-tls-proxy");
    }
    return plain;
  }

  private static CommandException usage(String message) {
    return new CommandException(CommandException.USAGE, message);
  }
}
