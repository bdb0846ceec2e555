package dev.pluginhost.serve.endpoint;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.IntNode;
import dev.pluginhost.testing.FakeScheduler;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EarlyCancellationsTest {
  private final FakeScheduler clock = new FakeScheduler();
  private final EarlyCancellations early = new EarlyCancellations();

  @Test
  void onlySoManyAreKeptAndOnlyForAWhile() {
    IntStream.rangeClosed(0, EarlyCancellations.MAX_KEPT)
        .forEach(id -> early.add(IntNode.valueOf(id), clock));

    assertThat(early.take(IntNode.valueOf(EarlyCancellations.MAX_KEPT))).isFalse();
    assertThat(early.take(IntNode.valueOf(0))).isTrue();
    assertThat(early.take(IntNode.valueOf(0))).isFalse();
    clock.advance(EarlyCancellations.KEPT_FOR);
    assertThat(early.take(IntNode.valueOf(1))).isFalse();
  }
}
