package dev.pluginhost.plugin.js.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.base.json.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/**
 * One line of the protocol. Both ends come from the same jar, so it has no version.
 *
 * @param realm which plugin instance it concerns; 0 for the worker itself
 * @param json the payload, on one line
 */
public record Frame(Kind kind, int realm, String json) {
  /** What a frame means, and what its payload is. */
  public enum Kind {
    /** To the worker: make a realm, as a {@link RealmSpec} says. */
    OPEN,
    /** To the worker: end a realm. */
    CLOSE,
    /** To the worker: nobody waits for a call any longer, so waiting on its behalf is a fault. */
    ABANDONED,
    /** Both ways: a request, reply or notification, which the worker does not look into. */
    MESSAGE,
    /** To the worker: a message that a realm which is far behind may lose. */
    EVENT,
    /** Both ways: the worker returns each one. */
    PING,
    /** To the worker: the answer to a question, which holds its script up until then. */
    ANSWER,
    /** A question: {@code {name}}. The answer is {@code {folder?, error?}}. */
    PACKAGE,
    /**
     * A question: {@code {name}}, native code that GraalJS cannot run. The answer is {@code
     * {advice}}.
     */
    NATIVE,
    /**
     * A question: {@code {address}}, a fixed port or a path. It is answered when the script may
     * listen.
     */
    LISTEN,
    /** A question: {@code {paths}}, as {@link #IMPORTED} but for the host to stamp. */
    WATCH,
    /** From the worker: {@code {text}}, a line that the plugin printed. */
    OUTPUT,
    /** From the worker: {@code {path, stamp}}, a file of the plugin's own that it imports. */
    IMPORTED,
    /** From the worker: {@code {reason}}. The realm runs no more. */
    ENDED,
    /** From the worker: the ports and children of a realm that has ended are gone too. */
    RELEASED,
    /** From the worker: the thread of a realm that has ended cannot be stopped. */
    STUCK,
    /** From the worker: its heap is full, and no realm can be shown to hold it. */
    FULL
  }

  public static Frame of(Kind kind, int realm) {
    return new Frame(kind, realm, "{}");
  }

  public static Frame of(Kind kind, int realm, JsonNode payload) {
    return new Frame(kind, realm, new String(Json.bytes(payload), UTF_8));
  }

  /** The same with more values after its payload, each behind a tab, which compact JSON lacks. */
  public Frame with(List<JsonNode> attachments) {
    if (attachments.isEmpty()) {
      return this;
    }
    StringJoiner parts = new StringJoiner("\t").add(json);
    attachments.forEach(value -> parts.add(new String(Json.bytes(value), UTF_8)));
    return new Frame(kind, realm, parts.toString());
  }

  /** The text of the payload, then that of each attachment. */
  public List<String> parts() {
    return List.of(json.split("\t", -1));
  }

  public JsonNode payload() throws IOException {
    return Json.parse(json);
  }

  /** Nothing, if the line is not a frame: a JVM may print on its standard output. */
  public static Optional<Frame> parse(String line) {
    int first = line.indexOf(' ');
    int second = line.indexOf(' ', first + 1);
    try {
      return Optional.of(
          new Frame(
              Kind.valueOf(line.substring(0, first)),
              Integer.parseInt(line, first + 1, second, 10),
              line.substring(second + 1)));
    } catch (IllegalArgumentException | IndexOutOfBoundsException notAFrame) {
      return Optional.empty();
    }
  }

  public void writeTo(OutputStream out) throws IOException {
    out.write(bytes());
    out.flush();
  }

  public byte[] bytes() {
    return (kind + " " + realm + " " + json + "\n").getBytes(UTF_8);
  }
}
