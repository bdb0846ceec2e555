package dev.pluginhost.serve.dashboard;

import dev.pluginhost.serve.http.HttpCall;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.http.HttpStatus;

/** What the buttons of a server do. The overview tells what came of it. */
final class ServerButtons {
  private ServerButtons() {}

  static CompletableFuture<?> connect(HttpCall call, Scope scope) {
    return noContent(call, scope.serverIn(call).connect());
  }

  static CompletableFuture<?> restart(HttpCall call, Scope scope) {
    return noContent(call, scope.serverIn(call).restart());
  }

  static CompletableFuture<?> disconnect(HttpCall call, Scope scope) {
    return noContent(call, scope.project().disconnect(scope.serverIn(call)));
  }

  private static CompletableFuture<?> noContent(HttpCall call, CompletableFuture<?> work) {
    return work.thenRun(() -> call.respond(HttpStatus.NO_CONTENT_204));
  }
}
