package dev.pluginhost.plugin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.FileStamp;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** Tells whether files have changed, without reading them. */
final class FileStamps {
  private FileStamps() {}

  /** A text for each file, also for one that is missing, that changes when the file does. */
  static Map<Path, String> of(Collection<Path> files) {
    Map<Path, String> stamps = new HashMap<>();
    files.forEach(file -> stamps.put(file, FileStamp.of(file)));
    return stamps;
  }

  /** A hash of all that decides what loading {@code source} gives. */
  static String fingerprint(PluginSource source) {
    ObjectNode parts =
        Json.object().put("origin", source.origin().location()).set("options", source.options());
    source.requestedEngine().ifPresent(engine -> parts.put("engine", engine));
    ObjectNode files = parts.putObject("files");
    of(source.files()).forEach((file, stamp) -> files.put(file.toString(), stamp));
    return Json.digest(parts);
  }
}
