package dev.pluginhost.base.logging;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class OutputLimiterTest {
  @Test
  void dropsAFloodAndThenRecovers() {
    List<String> lines = new ArrayList<>();
    AtomicLong now = new AtomicLong();
    OutputLimiter limiter = new OutputLimiter(lines::add, now::get);
    limiter.print("flood\r\n\n".repeat(5000));
    assertThat(lines).hasSize(1001).startsWith("flood").last().asString().contains("dropped");

    now.set(Duration.ofMinutes(1).toNanos());
    limiter.print("x".repeat(100_000));
    assertThat(lines).hasSize(1002).last().asString().hasSize(8000);
  }
}
