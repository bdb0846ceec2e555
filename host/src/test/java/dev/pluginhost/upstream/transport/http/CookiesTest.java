package dev.pluginhost.upstream.transport.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.testing.FakeScheduler;
import java.net.URI;
import java.util.Arrays;
import org.eclipse.jetty.http.HttpFields;
import org.junit.jupiter.api.Test;

class CookiesTest {
  private final FakeScheduler clock = new FakeScheduler();
  private final Cookies cookies = new Cookies(clock);

  @Test
  void aCookieGoesWhereAndWhileItsAttributesSay() {
    set("node=\"b\"; Domain=mcp.invalid", "brief=1; Max-Age=5", "tls=1; Secure", "far=1; Path=/mc");
    assertThat(sent(cookies, "https://mcp.invalid/mcp")).isEqualTo("node=\"b\"; brief=1; tls=1");

    clock.advanceMillis(5_000);
    set("node=c");
    assertThat(sent(cookies, "http://mcp.invalid/mc/p")).isEqualTo("node=c; far=1");

    set("node=; Expires=Thu, 01 Jan 1970 00:00:01 GMT");
    assertThat(sent(cookies, "http://mcp.invalid")).isNull();
  }

  @Test
  void theEntrysOwnCookiesWin() {
    set("login=server", "node=b");
    HttpFields.Mutable request = HttpFields.build().put("cookie", "login=mine");

    cookies.addTo(request, URI.create("http://mcp.invalid/"));

    assertThat(request.getValuesList("Cookie")).containsExactly("login=mine; node=b");
  }

  @Test
  void aCookiePastTheLimitIsLeftOut() {
    set("node=b", "huge=" + "x".repeat(6 << 10), "small=1");

    assertThat(sent(cookies, "http://mcp.invalid/")).isEqualTo("node=b; small=1");
  }

  @Test
  void theNextConnectionInheritsThemUnlessTheyLedNowhere() {
    set("node=b");
    Cookies failed = cookies.successor();
    Cookies served = cookies.successor();
    served.onHandshake();

    assertThat(sent(failed, "http://mcp.invalid/")).isEqualTo("node=b");
    assertThat(sent(failed.successor(), "http://mcp.invalid/")).isNull();
    assertThat(sent(served.successor(), "http://mcp.invalid/")).isEqualTo("node=b");
  }

  private void set(String... headers) {
    HttpFields.Mutable response = HttpFields.build();
    Arrays.stream(headers).forEach(header -> response.add("Set-Cookie", header));
    cookies.keep(response);
  }

  private static String sent(Cookies from, String url) {
    HttpFields.Mutable request = HttpFields.build();
    from.addTo(request, URI.create(url));
    return request.get("Cookie");
  }
}
