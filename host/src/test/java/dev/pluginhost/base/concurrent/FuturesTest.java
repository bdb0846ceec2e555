package dev.pluginhost.base.concurrent;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FuturesTest {
  private final CompletableFuture<String> first = new CompletableFuture<>();
  private final CompletableFuture<String> second = new CompletableFuture<>();

  @Test
  void cancellingEndsTheFirstStepAndNeverStartsTheSecond() {
    Futures.then(first, value -> completedFuture(second.complete(value))).cancel(true);

    assertThat(first).isCancelled();
    assertThat(second).isNotDone();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void cancellingEndsTheSecondStep(boolean firstIsDoneAlready) {
    CompletableFuture<String> result =
        Futures.then(firstIsDoneAlready ? completedFuture("") : first, value -> second);
    first.complete("");

    result.cancel(true);

    assertThat(second).isCancelled();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aStepThatThrowsFailsTheResult(boolean firstIsDoneAlready) {
    CompletableFuture<Integer> result =
        Futures.map(firstIsDoneAlready ? completedFuture("x") : first, Integer::valueOf);
    first.complete("x");

    assertThat(result.handle((value, failure) -> failure).join())
        .isInstanceOf(NumberFormatException.class);
  }
}
