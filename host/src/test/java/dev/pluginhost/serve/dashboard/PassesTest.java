package dev.pluginhost.serve.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.serve.http.AccessToken;
import dev.pluginhost.serve.http.HttpOptions;
import dev.pluginhost.testing.FakeScheduler;
import java.net.InetAddress;
import java.util.List;
import org.junit.jupiter.api.Test;

class PassesTest {
  private final FakeScheduler clock = new FakeScheduler();
  private final Passes passes = hostWith("the token");

  @Test
  void aCodeWorksOnceAndNotForLong() {
    String used = passes.newCode();
    String late = passes.newCode();

    clock.advance(Passes.CODE_LIFETIME.minusMillis(1));
    assertThat(passes.recognise(used)).isEmpty();
    assertThat(passes.redeem(used).flatMap(passes::recognise)).isPresent();
    assertThat(passes.redeem(used)).isEmpty();
    clock.advanceMillis(1);
    assertThat(passes.redeem(late)).isEmpty();
  }

  @Test
  void aPassWorksOnAnyReplicaUntilItExpires() {
    String pass = passes.newPass();

    clock.advance(Passes.PASS_LIFETIME.minusMillis(1));
    assertThat(hostWith("the token").recognise(pass)).isPresent();
    assertThat(hostWith("another token").recognise(pass)).isEmpty();
    clock.advanceMillis(1);
    assertThat(
            List.of(
                pass, pass.replaceFirst("\\.", ".9"), "dashboard.", "dashboard..", "dashboard.x.y"))
        .allMatch(wrong -> passes.recognise(wrong).isEmpty());
  }

  private Passes hostWith(String token) {
    return new Passes(
        new HttpOptions(InetAddress.getLoopbackAddress(), 0, new AccessToken(token), true, false),
        clock);
  }
}
