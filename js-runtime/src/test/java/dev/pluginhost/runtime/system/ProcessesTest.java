package dev.pluginhost.runtime.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.reflect.Reflection;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ProcessesTest {
  private static final ProcessHandle SELF = ProcessHandle.current();

  @Test
  void aListingThatFailsIsTriedAgain() {
    ProcessHandle parent = failingTwice(SELF.parent().orElseThrow(), "Cannot allocate memory");

    assertThat(Processes.descendants(parent)).contains(SELF);
  }

  @Test
  void aDescriptionThatFailsIsTriedAgain() {
    assertThat(Processes.info(failingTwice(SELF, "Input/output error")).startInstant())
        .isEqualTo(SELF.info().startInstant());
  }

  /** As the JDK for macOS reports a failed sysctl. */
  private static ProcessHandle failingTwice(ProcessHandle process, String error) {
    AtomicInteger calls = new AtomicInteger();
    return Reflection.newProxy(
        ProcessHandle.class,
        (proxy, method, arguments) -> {
          if (calls.incrementAndGet() <= 2) {
            throw new RuntimeException(error);
          }
          return method.invoke(process, arguments);
        });
  }
}
