package dev.pluginhost.plugin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import java.nio.file.Path;
import java.util.Locale;

/**
 * Where a plugin comes from. Sources with equal origins are the same plugin.
 *
 * @param location a path, an npm spec or a class name
 */
public record Origin(Type type, String location) {
  /** The first two are OpenCode's. */
  public enum Type {
    LOCAL,
    PACKAGE,
    PROGRAM
  }

  /** A file or a folder. */
  public static Origin local(Path path) {
    return new Origin(Type.LOCAL, path.toAbsolutePath().normalize().toString());
  }

  public static Origin npm(String spec) {
    return new Origin(Type.PACKAGE, spec);
  }

  /** The host's class path, or the program that embeds the host. */
  public static Origin program(String name) {
    return new Origin(Type.PROGRAM, name);
  }

  ObjectNode toJson() {
    return Json.object()
        .put("type", type.name().toLowerCase(Locale.ROOT))
        .put(type == Type.LOCAL ? "path" : "target", location);
  }
}
