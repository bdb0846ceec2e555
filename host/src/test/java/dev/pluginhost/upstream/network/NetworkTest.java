package dev.pluginhost.upstream.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Strings;
import dev.pluginhost.base.concurrent.Lifecycle;
import dev.pluginhost.base.platform.Environment;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.eclipse.jetty.http.HttpFields;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NetworkTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "https://a.example/mcp | | true",
        "http://my_container:8080 | | true",
        "http://localhost:1 | | false",
        "http://127.8.0.1 | | false",
        "http://[::1]:80 | | false",
        "https://a.example | * | false",
        "https://A.example | other, a.EXAMPLE | false",
        "https://x.a.example | .a.example | false",
        "https://x.a.example | *.a.example | false",
        "https://xa.example | a.example | true",
        "https://a.example | a.example:443 | false",
        "https://a.example:8443 | a.example:443 | true",
        "http://192.0.2.7 | 192.0.2.0/24 | false",
        "http://192.0.3.7 | 192.0.2.0/24 ::/0 3.7 192.0.3.7/x | true",
        "http://[2001:db8::1]:81 | [2001:db8::1]:81 | false",
        "http://[2001:db8::80] | 2001:db8::80 | false",
        "http://[2001:db8::1] | 2001:db8::/32 | false"
      })
  void noProxyAndLoopbackGoDirect(String url, String exempt, boolean proxied) throws IOException {
    Network network =
        network("HTTP_PROXY", "p:1", "HTTPS_PROXY", "p:1", "NO_PROXY", Strings.nullToEmpty(exempt));

    assertThat(network.proxyFor(URI.create(url)).isPresent()).isEqualTo(proxied);
  }

  @Test
  void eachSchemeHasItsVariableAndLowerCaseWins() throws IOException {
    Network network = network("https_proxy", "https://u:p@lower/", "HTTPS_PROXY", "upper");

    assertThat(network.proxyFor(URI.create("https://a.example")))
        .contains(URI.create("https://u:p@lower:443"));
    assertThat(network.proxyFor(URI.create("http://a.example"))).isEmpty();
  }

  @Test
  void anInterruptedAttemptDoesNotSpoilTheStartOfTheSharedClient() throws IOException {
    try (WebClient client = new WebClient(network(), new Lifecycle())) {
      Thread.currentThread().interrupt();
      try {
        client.start();
      } finally {
        assertThat(Thread.interrupted()).isTrue();
      }
    }
  }

  @Test
  void aProxyOfAnotherKindIsNamedWithoutItsPassword() {
    Network network = network("HTTPS_PROXY", "socks5://user:hush@p:1080");

    assertThatThrownBy(() -> network.proxyFor(URI.create("https://a.example")))
        .hasMessageContainingAll("HTTPS_PROXY", "SOCKS is not supported")
        .hasMessageNotContaining("hush");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "120 | 120",
        "99999999999999999999 | 3600",
        "Tue, 01 Jan 2030 00:01:30 GMT | 90",
        "Mon, 01 Jan 2029 00:00:00 GMT | 0",
        "-5 | 0",
        "soon | 0"
      })
  void retryAfterIsSecondsOrADateOnTheServersClock(String value, long seconds) {
    HttpFields headers =
        HttpFields.build().add("Retry-After", value).add("Date", "Tue, 01 Jan 2030 00:00:00 GMT");

    assertThat(RetryAfter.in(headers, Instant.EPOCH)).hasSeconds(seconds);
  }

  private static Network network(String... namesAndValues) {
    Map<String, String> variables = new HashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      variables.put(namesAndValues[i], namesAndValues[i + 1]);
    }
    return new Network(new Environment(variables, Path.of(""), Environment.Os.LINUX));
  }
}
