package dev.pluginhost.base.masking;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.testing.RecordedLog;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;

class MaskedLoggerTest {
  private static final Logger log = MaskedLogger.of(MaskedLoggerTest.class);

  @Test
  void argumentsCausesAndSuppressedFailuresAreMaskedAndKeepTheirPlace() {
    IOException failure =
        new IOException("outer hunter2", new IllegalStateException("inner hunter2"));
    failure.addSuppressed(new IllegalArgumentException("beside hunter2"));
    Runnable endMasking = MaskedLogger.maskWith(text -> text.replace("hunter2", "***"));

    try (RecordedLog recorded = new RecordedLog()) {
      log.warn("{} and {}", "hunter2", "{}", failure);
      log.atWarn().setCause(failure).log("fluent {}", "hunter2");
      endMasking.run();

      assertThat(recorded.text())
          .doesNotContain("hunter2")
          .contains(
              "*** and {}",
              "fluent ***",
              "IOException: outer ***",
              "IllegalStateException: inner ***",
              "IllegalArgumentException: beside ***",
              "at " + getClass().getName(),
              getClass().getName() + " arguments");
    }
  }
}
