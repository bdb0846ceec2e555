package dev.pluginhost.upstream.network;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.testing.World;
import java.security.KeyStore;
import java.util.Collections;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

class SystemCertificatesTest {
  @RegisterExtension final World world = new World();

  /** Adding a root to the store takes a click, so this goes by those that are there. */
  @Test
  @EnabledOnOs(OS.WINDOWS)
  void everyRootOfWindowsIsTrusted() throws Exception {
    KeyStore roots = KeyStore.getInstance("Windows-ROOT");
    roots.load(null, null);
    var trusted = TrustedCertificates.added(world.environment());

    assertThat(Collections.list(roots.aliases()))
        .isNotEmpty()
        .allSatisfy(alias -> assertThat(trusted).contains(roots.getCertificate(alias)));
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aKeychainThatCannotBeReadLeavesTheJvmsOwnCertificates() throws Exception {
    Environment mac = new Environment(Map.of(), world.project, Environment.Os.MAC);

    assertThat(TrustedCertificates.context(mac)).isSameAs(SSLContext.getDefault());
  }
}
