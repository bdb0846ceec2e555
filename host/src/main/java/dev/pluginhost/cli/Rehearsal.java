package dev.pluginhost.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.cli.demo.SampleHome;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.Revisions;
import dev.pluginhost.serve.endpoint.LinkEndpoint;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/**
 * {@code rehearse}: serves a few calls and ends, so that the JVM can archive the classes it took.
 */
final class Rehearsal {
  private static final String SESSION = "Mcp-Session-Id";

  private static final int MAX_LOOKS = 1200;

  private static final Duration ANSWER_WITHIN = Duration.ofMinutes(1);
  private static final int END_OF_HEAD = 0x0D0A0D0A;

  private Rehearsal() {}

  static int run(Shell users) throws IOException, InterruptedException {
    try (SampleHome home = new SampleHome(users.environment())) {
      home.configure(Json.object().set("mcp", Json.object().set("todo", home.serverEntry())));
      Shell shell = new Shell(home.environment(), Optional.empty(), users.out(), users.err());
      // On demand twice, since most starts find what an earlier host has saved.
      for (String way : List.of("serve", "serve --on-demand", "serve --on-demand")) {
        int exitCode = rehearse(shell, (way + " --port 0").split(" ", -1));
        if (exitCode != 0) {
          return exitCode;
        }
      }
      return 0;
    }
  }

  private static int rehearse(Shell shell, String... words)
      throws IOException, InterruptedException {
    CompletableFuture<Integer> served =
        CompletableFuture.supplyAsync(() -> PluginHostCommand.run(shell, words));
    for (int looks = 0; !served.isDone(); looks++) {
      if (looks == MAX_LOOKS) {
        throw new CommandException(CommandException.FAILED, "The rehearsal found no host");
      }
      Optional<HostClient> host = HostClient.find(shell.environment(), shell.token());
      if (host.isPresent()) {
        converse(host.get(), shell);
        break;
      }
      Thread.sleep(50);
    }
    return served.join();
  }

  private static void converse(HostClient host, Shell shell) throws IOException {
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
      converseAsRelay(host, shell);
    } finally {
      host.post("/api/stop", Json.object());
    }
  }

  /** What {@code attach.mjs} does, which needs a Node that this machine may lack. */
  private static void converseAsRelay(HostClient host, Shell shell) throws IOException {
    Path folder = shell.environment().directory();
    ObjectNode environment = Json.object().put("directory", folder.toString());
    environment.set("variables", PlainJson.tree(shell.environment().variables()));
    String upgrade =
        """
        GET /api/link?ambient=true&agent=other&directory=%s&environment=%s&session=%s&pid=%s HTTP/1.1\r
        Host: localhost\r
        Authorization: Bearer %s\r
        Connection: upgrade\r
        Upgrade: %s\r
        \r
        """
            .formatted(
                HostClient.segment(folder.toString()),
                host.post("/api/environment", environment).path("id").asText(),
                UUID.randomUUID(),
                ProcessHandle.current().pid(),
                shell.token().value(),
                LinkEndpoint.PROTOCOL);
    try (Socket socket = new Socket(host.host().address(), host.host().port())) {
      socket.setSoTimeout((int) ANSWER_WITHIN.toMillis());
      DataOutputStream out = new DataOutputStream(socket.getOutputStream());
      DataInputStream in = new DataInputStream(socket.getInputStream());
      out.writeBytes(upgrade);
      for (int lastBytes = 0; lastBytes != END_OF_HEAD; ) {
        lastBytes = lastBytes << 8 | in.readUnsignedByte();
      }
      int number = 0;
      for (String method : List.of("initialize", "tools/list", "tools/call")) {
        byte[] line = Json.bytes(JsonRpc.request(1, method, Json.object().put("name", "todo_pid")));
        out.writeInt(line.length);
        out.writeInt(++number);
        out.write(line);
        in.skipNBytes(in.readInt() + (long) Integer.BYTES);
      }
    }
  }

  private static HttpURLConnection post(
      HostClient host, Map<String, String> headers, String method, ObjectNode params)
      throws IOException {
    return host.send("/mcp", headers, Json.bytes(JsonRpc.request(1, method, params)));
  }
}
