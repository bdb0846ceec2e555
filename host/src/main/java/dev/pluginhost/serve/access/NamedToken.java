package dev.pluginhost.serve.access;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.serve.http.Audience;
import dev.pluginhost.serve.http.Grant;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Optional;

/**
 * What is kept of a named token.
 *
 * @param hash of the token, which itself is kept nowhere
 * @param limits empty for a token that reads metrics
 */
public record NamedToken(
    String name, String hash, Optional<Grant.Limits> limits, Optional<Instant> expires) {
  /** What it allows, without the hash. */
  public ObjectNode describe() {
    ObjectNode json =
        Json.object().put("name", name).put("use", limits.isPresent() ? "tools" : "metrics");
    limits.ifPresent(
        limit ->
            json.put("project", limit.project().toString())
                .set("tools", PlainJson.tree(limit.tools())));
    expires.ifPresent(at -> json.put("expires", at.toString()));
    return json;
  }

  /** The hash is in the id, so a token does not inherit the sessions of an earlier namesake. */
  Grant grant() {
    return new Grant(
        name + ":" + hash, limits.isPresent() ? Audience.AGENTS : Audience.MONITORING, limits);
  }

  ObjectNode toJson() {
    return describe().put("sha256", hash);
  }

  /** Fails rather than guess, since a guess could allow more than was meant. */
  static NamedToken fromJson(String name, ObjectNode json) throws IOException {
    try {
      Optional<Grant.Limits> limits =
          switch (text(json, "use")) {
            case "tools" -> Optional.of(limitsIn(json));
            case "metrics" -> Optional.empty();
            default -> throw new IOException("\"use\" must be \"tools\" or \"metrics\"");
          };
      return new NamedToken(
          name,
          text(json, "sha256"),
          limits,
          json.has("expires")
              ? Optional.of(Instant.parse(text(json, "expires")))
              : Optional.empty());
    } catch (InvalidPathException e) {
      throw new IOException("\"project\" is not a path", e);
    } catch (DateTimeParseException e) {
      throw new IOException("\"expires\" is not a time", e);
    }
  }

  private static Grant.Limits limitsIn(ObjectNode json) throws IOException {
    Path project = Path.of(text(json, "project"));
    JsonNode tools = json.path("tools");
    if (!project.isAbsolute()) {
      throw new IOException("\"project\" must be an absolute path");
    }
    if (!tools.isArray() || !tools.valueStream().allMatch(JsonNode::isTextual)) {
      throw new IOException("\"tools\" must be a list of patterns");
    }
    return new Grant.Limits(
        project.normalize(), tools.valueStream().map(JsonNode::asText).toList());
  }

  private static String text(ObjectNode json, String key) throws IOException {
    if (!json.path(key).isTextual()) {
      throw new IOException("\"" + key + "\" must be a string");
    }
    return json.path(key).asText();
  }
}
