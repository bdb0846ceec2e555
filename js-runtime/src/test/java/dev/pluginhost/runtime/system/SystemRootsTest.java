package dev.pluginhost.runtime.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.KeyStore.TrustedCertificateEntry;
import java.security.cert.Certificate;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SystemRootsTest {
  private static final String TLS = "SecPolicyOid=1.2.840.113635.100.1.3";
  private static final String MAIL = "SecPolicyOid=1.2.840.113635.100.1.8";

  /** Holds the identity "me", and its certificate again as the authority "company". */
  private static KeyStore store;

  private static Certificate certificate;

  private record Attribute(String getName, String getValue) implements KeyStore.Entry.Attribute {}

  @BeforeAll
  static void makeStore(@TempDir Path directory) throws Exception {
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    String options = "-genkeypair -alias me -keyalg EC -dname CN=me -storepass secret -keystore s";
    List<String> command = Lists.asList(keytool, options.split(" "));
    assertThat(new ProcessBuilder(command).directory(directory.toFile()).start().waitFor())
        .isZero();
    store = KeyStore.getInstance(directory.resolve("s").toFile(), "secret".toCharArray());
    certificate = store.getCertificate("me");
    store.setCertificateEntry("company", certificate);
  }

  @Test
  void authoritiesCountAndIdentitiesDoNot() throws Exception {
    assertThat(SystemRoots.WINDOWS.in(store)).containsExactly(certificate);
  }

  @Test
  void aKeychainThatGivesNoSettingsVouchesForNobody() throws Exception {
    assertThat(SystemRoots.KEYCHAIN.in(store)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[]",
        "[{}]",
        "[{kSecTrustSettingsResult=2}]",
        "[{kSecTrustSettingsPolicyName=sslServer, " + TLS + "}]",
        "[{" + MAIL + "}, {kSecTrustSettingsResult=1, " + TLS + "}]"
      })
  void whatTheKeychainTrustsForTlsCounts(String settings) {
    assertThat(SystemRoots.KEYCHAIN.vouchesForServers(entryWith(settings))).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[{kSecTrustSettingsResult=1, " + MAIL + "}]",
        "[{" + TLS + "9}]",
        "[{kSecTrustSettingsPolicyString=printer.local, " + TLS + "}]",
        "[{kSecTrustSettingsApplication=<SecTrustedApplication>}]",
        "[{kSecTrustSettingsResult=4, " + TLS + "}, {" + MAIL + "}]"
      })
  void whatItTrustsForLessDoesNot(String settings) {
    assertThat(SystemRoots.KEYCHAIN.vouchesForServers(entryWith(settings))).isFalse();
  }

  private static TrustedCertificateEntry entryWith(String settings) {
    return new TrustedCertificateEntry(
        certificate, Set.of(new Attribute("trustSettings", settings)));
  }
}
