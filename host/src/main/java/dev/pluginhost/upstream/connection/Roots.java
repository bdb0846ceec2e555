package dev.pluginhost.upstream.connection;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import java.nio.file.Path;

/** The host's own answer to {@code roots/list}. */
public final class Roots {
  private Roots() {}

  public static ObjectNode of(Path project) {
    ObjectNode result = Json.object();
    result
        .putArray("roots")
        .addObject()
        .put("uri", project.toUri().toASCIIString().replaceFirst("(?<=[^/:])/$", ""))
        .put("name", String.valueOf(requireNonNullElse(project.getFileName(), project)));
    return result;
  }
}
