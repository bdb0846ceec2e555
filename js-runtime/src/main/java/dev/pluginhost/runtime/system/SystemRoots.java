package dev.pluginhost.runtime.system;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.KeyStore.TrustedCertificateEntry;
import java.security.cert.Certificate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;

/** Where an administrator installs a company's root. On Linux the JDK's own file follows that. */
public enum SystemRoots {
  WINDOWS("Windows-ROOT") {
    @Override
    boolean vouchesForServers(TrustedCertificateEntry entry) {
      return true;
    }
  },

  /**
   * The login and System keychains, without Apple's own roots. The JDK lists a certificate that is
   * trusted for anything at all, such as mail or one Wi-Fi network, and prints its settings in an
   * attribute. Before it had that attribute, it listed those that are not trusted too.
   */
  KEYCHAIN("KeychainStore") {
    @Override
    boolean vouchesForServers(TrustedCertificateEntry entry) {
      return entry.getAttributes().stream()
          .filter(attribute -> attribute.getName().equals("trustSettings"))
          .flatMap(settings -> Splitter.on("}, {").splitToStream(settings.getValue()))
          .anyMatch(setting -> !NOT_FOR_EVERY_SERVER.matcher(setting).find());
    }
  };

  /** The keys and values are those of Apple's SecTrustSettings.h. */
  private static final Pattern NOT_FOR_EVERY_SERVER =
      Pattern.compile(
          String.join(
              "|",
              // A policy other than TLS.
              "SecPolicyOid=(?!1\\.2\\.840\\.113635\\.100\\.1\\.3\\b)",
              // One host, or one program.
              "kSecTrustSettings(PolicyString|Application)=",
              // Neither "trust root" nor "trust as root".
              "kSecTrustSettingsResult=(?![12]\\b)"));

  private final String storeType;

  SystemRoots(String storeType) {
    this.storeType = storeType;
  }

  /** The authorities that the system trusts for any TLS server. Fails on another system. */
  public List<Certificate> read() throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance(storeType);
    store.load(null, null);
    return in(store);
  }

  List<Certificate> in(KeyStore store) throws GeneralSecurityException {
    List<Certificate> roots = new ArrayList<>();
    for (String alias : Collections.list(store.aliases())) {
      // The user's own identities vouch for nobody, and reading one may ask for a password.
      if (store.isCertificateEntry(alias)
          && store.getEntry(alias, null) instanceof TrustedCertificateEntry entry
          && vouchesForServers(entry)) {
        roots.add(entry.getTrustedCertificate());
      }
    }
    return roots;
  }

  abstract boolean vouchesForServers(TrustedCertificateEntry entry);
}
