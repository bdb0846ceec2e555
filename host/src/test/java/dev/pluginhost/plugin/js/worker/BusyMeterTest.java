package dev.pluginhost.plugin.js.worker;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BusyMeterTest {
  private final BusyMeter meter = new BusyMeter(ofSeconds(10));

  @Test
  void aPauseIsNotComputingButWhatComesBeforeAndAfterItIs() {
    assertThat(meter.tick(ofSeconds(6), ofSeconds(6))).isEmpty();
    assertThat(meter.tick(ofSeconds(1), ofHours(8))).isEmpty();
    assertThat(meter.tick(ofSeconds(4), ofHours(8).plusSeconds(4)).orElseThrow())
        .contains("pluginBusyLimit");
  }

  @Test
  void aWaitWithinATaskKeepsTheCountAndANewTaskStartsItAgain() {
    assertThat(meter.tick(ofSeconds(9), ofSeconds(9))).isEmpty();
    assertThat(meter.tick(ofSeconds(2), ofSeconds(1))).isEmpty();
    assertThat(meter.tick(ofSeconds(8), ofSeconds(9))).isEmpty();
    assertThat(meter.tick(ofHours(1), ZERO)).isEmpty();
    assertThat(meter.tick(ofSeconds(2), ofSeconds(11))).isPresent();
  }

  @Test
  void aScriptThatStaysBlockedForACallThatWasGivenUpEnds() {
    meter.onAbandoned();
    assertThat(meter.tick(ofSeconds(9), ZERO)).isEmpty();
    meter.onYield();
    assertThat(meter.tick(ofSeconds(9), ZERO)).isEmpty();

    meter.onAbandoned();
    assertThat(meter.tick(ofSeconds(9), ZERO)).isEmpty();
    meter.onAbandoned();
    assertThat(meter.tick(ofSeconds(2), ZERO).orElseThrow()).contains("still blocked");
  }
}
