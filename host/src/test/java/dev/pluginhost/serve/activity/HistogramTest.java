package dev.pluginhost.serve.activity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class HistogramTest {
  private final Histogram histogram = new Histogram();

  @Test
  void aBoundBelongsToItsOwnBucketAndNothingIsTooLong() {
    histogram.add(Duration.ofMillis(1));
    histogram.add(Duration.ofMillis(1).plusNanos(1));
    histogram.add(Duration.ofDays(1));

    assertThat(histogram.counts()).startsWith(1, 1, 0).endsWith(0, 1);
    assertThat(histogram.quantileSeconds(1)).isEqualTo(86_400);
  }

  @Test
  void oneDurationIsEveryQuantile() {
    assertThat(histogram.quantileSeconds(0.5)).isZero();
    histogram.add(Duration.ofMillis(70));

    assertThat(histogram.quantileSeconds(0.5)).isEqualTo(0.07);
    assertThat(histogram.quantileSeconds(0.95)).isEqualTo(0.07);
  }

  @Test
  void quantilesOfAnEvenSpreadAreClose() {
    for (int millis = 1; millis <= 800; millis++) {
      histogram.add(Duration.ofMillis(millis));
    }

    assertThat(histogram.copy().quantileSeconds(0.5)).isCloseTo(0.4, within(0.002));
    assertThat(histogram.copy().quantileSeconds(0.95)).isCloseTo(0.76, within(0.002));
  }
}
