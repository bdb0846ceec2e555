package dev.pluginhost.base.concurrent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pluginhost.testing.QueueFailures;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SerialQueueTest {
  private final SerialQueue queue = new SerialQueue();

  @Test
  void whatATaskThrowsIsReportedAndTheTasksBehindItStillRun() {
    List<String> ran = new ArrayList<>();
    Error error = new StackOverflowError();

    queue.execute(
        () -> {
          queue.execute(() -> ran.add("next"));
          throw error;
        });

    assertThat(ran).containsExactly("next");
    assertThat(QueueFailures.take()).isSameAs(error);
  }

  @Test
  void confinedStateMayBeTouchedOnlyByATaskOfItsOwnQueue() {
    queue.execute(queue::assertInside);

    assertThatThrownBy(queue::assertInside).isInstanceOf(AssertionError.class);
    new SerialQueue().execute(queue::assertInside);
    assertThat(QueueFailures.take()).isInstanceOf(AssertionError.class);
  }
}
