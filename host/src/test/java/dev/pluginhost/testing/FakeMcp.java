package dev.pluginhost.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.message.JsonRpc;
import java.io.BufferedReader;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;

/**
 * An MCP server that misbehaves on request and writes down what it does. A file in its folder
 * switches a fault on, so faults outlive the process; see {@link FakeServer}.
 */
public final class FakeMcp {
  private static final List<String> TOOLS =
      List.of(
          "echo",
          "pid",
          "env",
          "cwd",
          "big",
          "raw",
          "hold",
          "progress",
          "rpc_error",
          "drop",
          "close_stdout",
          "flood",
          "announce");

  private final Path folder;
  private final Runnable drop;

  /** {@code drop} ends the connection abruptly, as the tool of that name does after it has run. */
  public FakeMcp(Path folder, Runnable drop) {
    this.folder = folder;
    this.drop = drop;
  }

  /** Serves on standard input and output. */
  public static void main(String[] args) throws Exception {
    FakeMcp server = new FakeMcp(Path.of(args[0]), () -> Runtime.getRuntime().halt(7));
    server.note("start", Long.toString(ProcessHandle.current().pid()));
    if (server.has("refuse-start")) {
      System.err.println("fatal: " + server.flag("refuse-start"));
      System.exit(3);
    }
    if (server.has("worker")) {
      server.note(
          "worker",
          Long.toString(
              new ProcessBuilder("sh", "-c", "trap '' TERM; exec sleep 600").start().pid()));
      server.note(
          "daemon", Long.toString(new ProcessBuilder("setsid", "sleep", "600").start().pid()));
    }
    server.serveLines(System.in, System.out);
    if (server.has("stubborn")) {
      Runtime.getRuntime().addShutdownHook(new Thread(FakeMcp::hang));
      hang();
    }
    System.exit(0);
  }

  /** Serves one message per line until the input ends. */
  public void serveLines(InputStream in, OutputStream out) throws IOException {
    Consumer<JsonNode> send =
        message -> {
          synchronized (out) {
            try {
              out.write((has("noise") ? "npm notice: {not json\n\n42\n" : "").getBytes(UTF_8));
              out.write(Json.bytes(message));
              out.write((has("noise") ? "\r\n" : "\n").getBytes(UTF_8));
              out.flush();
            } catch (IOException clientIsGone) {
              note("unsent", "");
            }
          }
        };
    BufferedReader lines = new BufferedReader(new InputStreamReader(in, UTF_8));
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      JsonNode message = Json.parse(line);
      Thread handler = new Thread(() -> handle(message, send));
      handler.setDaemon(true);
      handler.start();
    }
  }

  /** Blocks until the message has been dealt with. */
  public void handle(JsonNode message, Consumer<JsonNode> send) {
    String method = message.path("method").asText();
    JsonNode params = message.path("params");
    note(method, params.at("/arguments/tag").asText());
    if (!message.has("id") || !message.has("method")) {
      return;
    }
    JsonNode id = message.path("id");
    try {
      JsonNode result =
          switch (method) {
            case "initialize" -> initialize(params);
            case "ping" -> Json.object();
            case "tools/list" -> list(params.path("cursor").asInt(0));
            case "tools/call" -> call(params, send);
            default -> throw new IllegalArgumentException("no method " + method);
          };
      if (result != null) {
        send.accept(JsonRpc.result(id, result));
      }
    } catch (IOException | IllegalArgumentException e) {
      ObjectNode error = JsonRpc.error(id, JsonRpc.INVALID_PARAMS, e.getMessage());
      if (params.path("arguments").has("data")) {
        error.withObject("/error").set("data", params.at("/arguments/data"));
      }
      send.accept(error);
    }
  }

  private JsonNode initialize(JsonNode params) {
    waitWhile("hold-start");
    ObjectNode result =
        Json.object()
            .put("protocolVersion", params.path("protocolVersion").asText())
            .put("instructions", has("instructions") ? flag("instructions") : "Be kind.");
    result.putObject("capabilities").putObject("tools").put("listChanged", true);
    result.putObject("serverInfo").put("name", "fake").put("version", "1");
    return result;
  }

  private JsonNode list(int from) throws IOException {
    if (has("fail-list")) {
      throw new IOException("catalogue unavailable");
    }
    List<JsonNode> all = new ArrayList<>();
    TOOLS.forEach(
        name ->
            all.add(
                Json.object()
                    .put("name", name)
                    .put("description", "The " + name + " tool")
                    .set("inputSchema", Json.object().put("type", "object"))));
    if (has("extra-tools")) {
      Json.parse(flag("extra-tools")).forEach(all::add);
    }
    int to = Math.min(all.size(), from + 5);
    ObjectNode page = Json.object();
    page.putArray("tools")
        .addAll((has("reverse-list") ? Lists.reverse(all) : all).subList(from, to));
    return to < all.size() ? page.put("nextCursor", Integer.toString(to)) : page;
  }

  private JsonNode call(JsonNode params, Consumer<JsonNode> send) throws IOException {
    JsonNode args = params.path("arguments");
    String tool = params.path("name").asText();
    switch (tool) {
      case "echo" -> {
        return text(
            args.has("meta") ? params.path("_meta").toString() : args.path("text").asText());
      }
      case "pid" -> {
        return text(Long.toString(ProcessHandle.current().pid()));
      }
      case "env" -> {
        return text(requireNonNullElse(System.getenv(args.path("name").asText()), "<unset>"));
      }
      case "cwd" -> {
        return text(Path.of("").toAbsolutePath().toString());
      }
      case "big" -> {
        return text("é".repeat(args.path("chars").asInt()));
      }
      case "raw" -> {
        return args.path("result");
      }
      case "rpc_error" -> throw new IllegalArgumentException("no such invoice");
      case "drop", "close_stdout" -> {
        (tool.equals("drop") ? drop : (Runnable) System.out::close).run();
        return null;
      }
      case "hold" -> {
        if (args.has("stream")) {
          send.accept(progress(params, 1));
        }
        waitWhile("hold");
      }
      case "flood" -> System.err.print(("x".repeat(1023) + "\n").repeat(4096));
      case "announce" -> send.accept(JsonRpc.notification("notifications/tools/list_changed"));
      case "progress" -> {
        for (int step = 1; step <= args.path("steps").asInt(3); step++) {
          send.accept(progress(params, step));
        }
        note("progressed", "");
      }
      default -> {}
    }
    return text("ran " + tool);
  }

  private static JsonNode progress(JsonNode params, int step) {
    return JsonRpc.notification(
        "notifications/progress",
        Json.object()
            .put("progress", step)
            .put("message", params.at("/arguments/text").asText())
            .set("progressToken", params.at("/_meta/progressToken")));
  }

  private static JsonNode text(String text) {
    ObjectNode result = Json.object();
    result.putArray("content").addObject().put("type", "text").put("text", text);
    return result;
  }

  public boolean has(String flag) {
    return Files.exists(folder.resolve(flag));
  }

  String flag(String flag) {
    try {
      return Files.readString(folder.resolve(flag));
    } catch (IOException cleared) {
      return "";
    }
  }

  public void note(String event, String detail) {
    try (OutputStream ledger = new FileOutputStream(folder.resolve("ledger").toFile(), true)) {
      ledger.write((event + " " + detail + "\n").getBytes(UTF_8));
    } catch (IOException testIsOver) {
      // Its folder is gone.
    }
  }

  private void waitWhile(String flag) {
    while (has(flag)) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(10));
    }
  }

  private static void hang() {
    Uninterruptibles.awaitUninterruptibly(new CountDownLatch(1));
  }
}
