package dev.pluginhost.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** A conversation in lines of JSON, as on a stdio server's pipes. */
public final class JsonLines implements AutoCloseable {
  public final List<JsonNode> received = new CopyOnWriteArrayList<>();
  private final OutputStream out;

  public JsonLines(InputStream in, OutputStream out) {
    this.out = out;
    Thread reader =
        new Thread(
            () ->
                new BufferedReader(new InputStreamReader(in, UTF_8))
                    .lines()
                    .forEach(line -> received.add(parse(line))));
    reader.setDaemon(true);
    reader.start();
  }

  /** Talks to a new process, whose input is closed and whose end is awaited with the world's. */
  public static JsonLines with(World world, ProcessBuilder command) {
    Process process =
        TestFiles.unchecked(command.redirectError(ProcessBuilder.Redirect.DISCARD)::start);
    world.closeLater(() -> Wait.get(process.onExit()));
    return world.closeLater(new JsonLines(process.getInputStream(), process.getOutputStream()));
  }

  /** Strict JSON, in which an apostrophe stays one. */
  public static ObjectNode parse(String json) {
    return (ObjectNode) TestFiles.unchecked(() -> Json.parse(json));
  }

  public void send(Object line) {
    TestFiles.unchecked(
        () -> {
          out.write((line + "\n").getBytes(UTF_8));
          out.flush();
          return null;
        });
  }

  /** The first line, past or future, that meets {@code condition}. */
  public JsonNode await(Predicate<JsonNode> condition) {
    Wait.untilAsserted(() -> assertThat(received).anyMatch(condition));
    return received.stream().filter(condition).findFirst().orElseThrow();
  }

  public JsonNode answerTo(long id) {
    return await(line -> !line.has("method") && line.path("id").asLong(-1) == id);
  }

  @Override
  public void close() throws IOException {
    out.close();
  }
}
