package dev.pluginhost.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.cli.demo.SampleHome;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.Revisions;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code rehearse}: serves one call and ends, so that the JVM can archive the classes it took. */
@Command(hidden = true)
final class RehearseCommand implements Callable<Integer> {
  private static final String SESSION = "Mcp-Session-Id";

  private static final int MAX_LOOKS = 1200;

  @Spec private @Nullable CommandSpec command;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Shell users = Shell.of(requireNonNull(command));
    try (SampleHome home = new SampleHome(users.environment())) {
      home.configure(Json.object().set("mcp", Json.object().set("todo", home.serverEntry())));
      Shell shell = new Shell(home.environment(), Optional.empty(), users.out(), users.err());
      CompletableFuture<Integer> served =
          CompletableFuture.supplyAsync(() -> PluginHostCommand.run(shell, "serve", "--port", "0"));
      for (int looks = 0; !served.isDone(); looks++) {
        if (looks == MAX_LOOKS) {
          throw new CommandException(CommandException.FAILED, "The rehearsal found no host");
        }
        Optional<HostClient> host = HostClient.find(shell.environment(), shell.token());
        if (host.isPresent()) {
          converse(host.get());
          break;
        }
        Thread.sleep(50);
      }
      return served.join();
    }
  }

  private static void converse(HostClient host) throws IOException {
    try {
      ObjectNode greeting = Json.object().put("protocolVersion", Revisions.LATEST);
      Map<String, String> session =
          Map.of(SESSION, post(host, Map.of(), "initialize", greeting).getHeaderField(SESSION));
      HostClient.body(post(host, session, "tools/list", Json.object()));
      JsonNode answer =
          HostClient.body(post(host, session, "tools/call", Json.object().put("name", "todo_pid")));
      if (!answer.has("result")) {
        throw new CommandException(CommandException.FAILED, "The rehearsal failed: " + answer);
      }
      host.stream("/mcp", session).disconnect();
    } finally {
      host.post("/api/stop", Json.object());
    }
  }

  private static HttpURLConnection post(
      HostClient host, Map<String, String> headers, String method, ObjectNode params)
      throws IOException {
    return host.send("/mcp", headers, Json.bytes(JsonRpc.request(1, method, params)));
  }
}
