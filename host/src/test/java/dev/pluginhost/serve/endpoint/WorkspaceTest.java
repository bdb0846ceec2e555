package dev.pluginhost.serve.endpoint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.testing.FakeScheduler;
import dev.pluginhost.upstream.connection.Roots;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkspaceTest {
  @Test
  void requestsWaitForRootsOnlySoLongAndALateAnswerStillCounts(@TempDir Path folder)
      throws IOException {
    FakeScheduler clock = new FakeScheduler();
    Workspace workspace = new Workspace(false);
    CompletableFuture<Reply> roots = new CompletableFuture<>();
    AtomicInteger moves = new AtomicInteger();

    CompletableFuture<Void> settled = workspace.settle(() -> roots, clock, moves::incrementAndGet);
    assertThat(settled).isNotDone();
    clock.advance(Workspace.ANSWER_WITHIN);
    assertThat(settled).isDone();
    assertThat(workspace.directory()).isEmpty();

    roots.complete(new Reply.Result(Roots.of(folder)));
    assertThat(workspace.directory()).contains(folder.toRealPath());
    assertThat(moves).hasValue(1);
  }
}
