package dev.pluginhost.upstream.network;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Suppliers;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.config.NetworkVariables;
import dev.pluginhost.runtime.system.SystemRoots;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Adds the certificates of the system and those that the environment names to the JVM's. */
final class TrustedCertificates {
  private static final Logger log = MaskedLogger.of(TrustedCertificates.class);
  private static final Pattern PEM = Pattern.compile("-----BEGIN CERTIFICATE-----([^-]++)-");

  // Read once, as the JVM's own are, and not for each server.
  private static final Supplier<List<Certificate>> KEYCHAIN =
      Suppliers.memoize(() -> inStore(SystemRoots.KEYCHAIN));
  private static final Supplier<List<Certificate>> WINDOWS_ROOTS =
      Suppliers.memoize(() -> inStore(SystemRoots.WINDOWS));

  private TrustedCertificates() {}

  static SSLContext context(Environment environment) {
    List<Certificate> trusted = added(environment);
    try {
      if (trusted.isEmpty()) {
        return SSLContext.getDefault();
      }
      X509TrustManager own = (X509TrustManager) trusting(null).getTrustManagers()[0];
      trusted.addAll(List.of(own.getAcceptedIssuers()));
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (int i = 0; i < trusted.size(); i++) {
        store.setCertificateEntry(Integer.toString(i), trusted.get(i));
      }
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trusting(store).getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException("TLS could not be set up: " + Text.of(e), e);
    }
  }

  static List<Certificate> added(Environment environment) {
    List<Certificate> added = new ArrayList<>(ofSystem(environment.os()));
    for (String variable : NetworkVariables.CERTIFICATES) {
      environment.get(variable).ifPresent(file -> added.addAll(read(environment, variable, file)));
    }
    return added;
  }

  private static List<Certificate> ofSystem(Environment.Os os) {
    return switch (os) {
      case LINUX -> List.of();
      case MAC -> KEYCHAIN.get();
      case WINDOWS -> WINDOWS_ROOTS.get();
    };
  }

  private static List<Certificate> inStore(SystemRoots store) {
    try {
      return store.read();
    } catch (GeneralSecurityException | IOException e) {
      log.warn("The system's certificates are not trusted: {}", Text.of(e));
      return List.of();
    }
  }

  private static TrustManagerFactory trusting(@Nullable KeyStore store)
      throws GeneralSecurityException {
    TrustManagerFactory factory =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(store);
    return factory;
  }

  /** As in Node, a bad file costs a warning, and not the servers that do not need it. */
  private static List<Certificate> read(Environment environment, String variable, String file) {
    try {
      byte[] content = Files.readAllBytes(environment.resolve(environment.directory(), file));
      // PEM is ASCII, so this reads it behind a BOM and in UTF-16 too.
      Matcher block = PEM.matcher(new String(content, ISO_8859_1).replace("\0", ""));
      List<Certificate> found = new ArrayList<>();
      while (block.find()) {
        found.add(decode(Base64.getMimeDecoder().decode(block.group(1))));
      }
      return found.isEmpty() ? List.of(decode(content)) : found;
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      log.warn("{} is ignored: no certificates were read from {}: {}", variable, file, Text.of(e));
      return List.of();
    }
  }

  private static Certificate decode(byte[] der) throws GeneralSecurityException {
    return CertificateFactory.getInstance("X.509")
        .generateCertificate(new ByteArrayInputStream(der));
  }
}
