package dev.pluginhost.runtime.binding;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import org.junit.jupiter.api.Test;

class InheritedOutputTest {
  @Test
  void dropsWhatIsBeyondOneUnreadMebibyte() {
    ByteArrayInputStream pipe = new ByteArrayInputStream(new byte[3 << 20]);

    assertThat(new InheritedOutput(pipe, Runnable::run).take()).hasSize(1 << 20);
    assertThat(pipe.available()).isZero();
  }
}
