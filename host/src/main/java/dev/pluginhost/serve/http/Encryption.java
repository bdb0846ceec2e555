package dev.pluginhost.serve.http;

import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.FileWatcher;
import dev.pluginhost.base.platform.Text;
import java.io.IOException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.List;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.DetectorConnectionFactory;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.slf4j.Logger;

/** The host's own TLS. A renewed certificate is taken up without a restart. */
final class Encryption {
  private static final Logger log = MaskedLogger.of(Encryption.class);

  /** Long enough for both files to have been replaced. */
  private static final Duration STILL = Duration.ofSeconds(1);

  private final Tls.Own files;
  private final SslContextFactory.Server context = new SslContextFactory.Server();

  Encryption(Tls.Own files) {
    this.files = files;
    context.setKeyStorePassword(PemFiles.PASSWORD);
  }

  /**
   * What goes before {@code http} on the port. It lets plain HTTP through, which the command line
   * and the bridge speak, and which {@link AccessGuard} refuses from other machines.
   */
  ConnectionFactory before(HttpConnectionFactory http) {
    // Probes and scrapers come by address, which the certificate does not name.
    http.getHttpConfiguration().addCustomizer(new SecureRequestCustomizer(false));
    return new DetectorConnectionFactory(new SslConnectionFactory(context, http.getProtocol()));
  }

  /** Reads the files, and reads them again at each change until that is cancelled. */
  Cancellable load(FileWatcher watcher) throws IOException {
    context.setKeyStore(PemFiles.load(files));
    return watcher.watch(
        () -> List.of(files.certificate(), files.key()), STILL, STILL, this::reload);
  }

  private void reload() {
    try {
      KeyStore renewed = PemFiles.load(files);
      context.reload(same -> same.setKeyStore(renewed));
      log.info("Took up the new certificate in {}", files.certificate());
    } catch (Exception e) {
      log.warn("The earlier certificate stays in use: {}", Text.of(e));
    }
  }
}
