package dev.pluginhost.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.InetAddresses;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.serve.http.AccessToken;
import dev.pluginhost.serve.http.HttpOptions;
import dev.pluginhost.serve.http.Tls;
import dev.pluginhost.testing.World;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import picocli.CommandLine;

class TlsOptionsTest {
  @RegisterExtension final World world = new World();

  @Test
  void beyondLoopbackSomebodyMustEncrypt() {
    assertThat(tls("127.0.0.1", true)).isEqualTo(Tls.NONE);
    assertThatThrownBy(() -> tls("0.0.0.0", true))
        .hasMessageContainingAll("--tls-cert", "--behind-tls-proxy");
    assertThat(tls("0.0.0.0", true, "--behind-tls-proxy")).isEqualTo(new Tls.ByProxy());
    assertThat(tls("0.0.0.0", true, "--tls-cert=c.pem", "--tls-key=k.pem"))
        .isEqualTo(new Tls.Own(world.project.resolve("c.pem"), world.project.resolve("k.pem")));
  }

  @Test
  void optionsThatContradictEachOtherAreRefused() {
    assertThatThrownBy(() -> tls("127.0.0.1", false, "--behind-tls-proxy"))
        .hasMessageContaining("--no-auth");
    assertThatThrownBy(() -> tls("127.0.0.1", true, "--tls-key=k.pem"))
        .hasMessageContaining("go together");
    assertThatThrownBy(() -> tls("127.0.0.1", true, "--tls-key=k.pem", "--behind-tls-proxy"))
        .hasMessageContaining("not both");
  }

  private Tls tls(String address, boolean requiresToken, String... arguments) {
    PrintWriter unread = new PrintWriter(new StringWriter());
    return CommandLine.populateCommand(new TlsOptions(), arguments)
        .applyTo(
            new HttpOptions(
                InetAddresses.forString(address), 0, AccessToken.random(), requiresToken, false),
            new Shell(world.environment(), Optional.empty(), unread, unread))
        .tls();
  }
}
