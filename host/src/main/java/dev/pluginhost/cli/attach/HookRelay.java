package dev.pluginhost.cli.attach;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.serve.hook.HookCall;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;

/** Takes an agent's hook to the host, and has an answer in time whatever happens. */
final class HookRelay {
  private final HookCall call;
  private final long pid;
  private final CompletableFuture<JsonNode> answer = new CompletableFuture<>();

  /** The conversation lasts as long as the process {@code pid}. */
  HookRelay(HookCall call, long pid) {
    this.call = call;
    this.pid = pid;
  }

  /** The text that the agent is to read, which is empty if there is nothing to say. */
  String answer(Callable<SharedHost> host, Duration patience) {
    Thread asking = new Thread(() -> ask(host), "hook");
    asking.setDaemon(true);
    asking.start();
    return call.output(answer.orTimeout(patience.toMillis(), MILLISECONDS), patience).join();
  }

  private void ask(Callable<SharedHost> finder) {
    try {
      SharedHost host = finder.call();
      answer.complete(
          call.answer(
              host.directory(), (name, request) -> post(host, "/api/hooks/" + name, request)));
    } catch (Exception | Error e) {
      answer.completeExceptionally(e);
    }
  }

  private JsonNode post(SharedHost host, String route, ObjectNode request) throws IOException {
    HttpURLConnection response =
        host.post(
            route,
            Map.of(),
            Json.bytes(request.put("pid", pid)),
            // The host stops a hook that is no longer waited for.
            sent ->
                Futures.whenDone(
                    answer,
                    done -> {},
                    late -> ForkJoinPool.commonPool().execute(sent::disconnect)));
    JsonNode body = HostClient.body(response);
    int status = response.getResponseCode();
    if (status == HttpURLConnection.HTTP_NOT_FOUND) {
      // An older host that was started by hand has the route for before-hooks alone.
      return Json.object();
    }
    if (status >= HttpURLConnection.HTTP_BAD_REQUEST) {
      throw new IOException(body.path("message").asText("HTTP " + status));
    }
    return body;
  }
}
