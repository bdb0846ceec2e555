package dev.pluginhost.runtime.binding;

import com.google.common.base.Suppliers;
import dev.pluginhost.runtime.system.SystemRoots;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** The authorities whose servers a script may reach. */
final class TrustedRoots {
  private static final Supplier<SSLContext> DEFAULT = Suppliers.memoize(TrustedRoots::load);

  private TrustedRoots() {}

  /** Trusts the JDK's roots and the system's, among which an administrator puts a company's. */
  static SSLContext byDefault() {
    return DEFAULT.get();
  }

  static X509TrustManager only(Collection<? extends Certificate> roots)
      throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    for (Certificate root : roots) {
      store.setCertificateEntry("root-" + store.size(), root);
    }
    return managerOf(store);
  }

  static X509TrustManager jdkAnd(List<Certificate> more)
      throws GeneralSecurityException, IOException {
    List<Certificate> roots = new ArrayList<>(List.of(managerOf(null).getAcceptedIssuers()));
    roots.addAll(more);
    return only(roots);
  }

  static SSLContext context(TrustManager manager) throws GeneralSecurityException {
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, new TrustManager[] {manager}, null);
    return context;
  }

  private static SSLContext load() {
    try {
      if (OsBinding.WINDOWS || OsBinding.MAC) {
        try {
          SystemRoots system = OsBinding.WINDOWS ? SystemRoots.WINDOWS : SystemRoots.KEYCHAIN;
          return context(jdkAnd(system.read()));
        } catch (GeneralSecurityException | IOException notInThisJdk) {
          // Its own roots still serve for public servers.
        }
      }
      return SSLContext.getDefault();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("TLS could not be set up", e);
    }
  }

  /** Null stands for the JDK's store. */
  private static X509TrustManager managerOf(@Nullable KeyStore store)
      throws GeneralSecurityException {
    TrustManagerFactory factory =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(store);
    return (X509TrustManager) factory.getTrustManagers()[0];
  }
}
