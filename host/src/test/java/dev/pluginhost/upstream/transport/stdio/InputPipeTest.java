package dev.pluginhost.upstream.transport.stdio;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class InputPipeTest {
  private final ByteArrayOutputStream written = new ByteArrayOutputStream();
  private final Queue<Runnable> otherThread = new ArrayDeque<>();
  private final InputPipe pipe = new InputPipe(written, otherThread::add, () -> false);

  @Test
  void aChildThatAnswersIsWrittenToAtOnceForEver() {
    for (int id = 0; id < 100; id++) {
      assertThat(request(id, 1000)).isCompletedWithValue(true);
      answer(id);
    }

    assertThat(otherThread).isEmpty();
  }

  @Test
  void whatMightNotFitWaitsForAnotherThreadAndKeepsItsPlace() {
    assertThat(request(1, 1500)).isDone();
    answer(7);
    CompletableFuture<Boolean> second = request(2, 1500);
    CompletableFuture<Boolean> withdrawn = request(3, 0);
    answer(1);
    CompletableFuture<Boolean> last = request(4, 0);
    assertThat(second).isNotDone();
    assertThat(last).isNotDone();

    withdrawn.cancel(true);
    otherThread.remove().run();

    assertThat(last).isCompletedWithValue(true);
    assertThat(written.toString(UTF_8).lines().map(line -> line.charAt(6)))
        .containsExactly('1', '2', '4');
  }

  @Test
  void anAnswerSaysNothingOfWhatWasWrittenAfterItsRequest() {
    assertThat(request(1, 0)).isDone();
    assertThat(request(2, 1500)).isDone();

    answer(1);

    assertThat(request(3, 1500)).isNotDone();
  }

  private CompletableFuture<Boolean> request(int id, int padding) {
    return pipe.write(
        "{\"id\":%d,\"method\":\"%s\"}".formatted(id, "x".repeat(padding)).getBytes(UTF_8));
  }

  private void answer(int id) {
    pipe.onOutput("{\"result\":{},\"id\":%d}".formatted(id).getBytes(UTF_8));
  }
}
