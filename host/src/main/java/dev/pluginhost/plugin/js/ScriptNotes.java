package dev.pluginhost.plugin.js;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.FileStamp;
import dev.pluginhost.base.platform.HostIdentity;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * What is known of one version of a script, for its next start.
 *
 * @param files those that it was learnt from, each with its stamp
 * @param nativeCode names some that it has, if it has any
 * @param needsOpenCode by tool, the array of what it has asked for that only OpenCode can do
 */
record ScriptNotes(Map<Path, String> files, Optional<String> nativeCode, JsonNode needsOpenCode) {
  /** Nothing if a file has changed since, or another version of the host wrote them. Blocks. */
  static Optional<ScriptNotes> fromJson(JsonNode json) {
    Map<Path, String> files = new HashMap<>();
    try {
      json.path("files").forEachEntry((file, stamp) -> files.put(Path.of(file), stamp.asText()));
    } catch (InvalidPathException writtenInAnotherLocale) {
      return Optional.empty();
    }
    boolean current =
        json.path("host").asText().equals(HostIdentity.VERSION)
            && files.entrySet().stream()
                .allMatch(it -> FileStamp.of(it.getKey()).equals(it.getValue()));
    return current
        ? Optional.of(
            new ScriptNotes(
                files,
                Optional.ofNullable(json.path("nativeCode").textValue()),
                json.path("needsOpenCode")))
        : Optional.empty();
  }

  ObjectNode toJson() {
    ObjectNode json = Json.object().put("host", HostIdentity.VERSION);
    ObjectNode stamps = json.putObject("files");
    files.forEach((file, stamp) -> stamps.put(file.toString(), stamp));
    nativeCode.ifPresent(name -> json.put("nativeCode", name));
    return json.set("needsOpenCode", needsOpenCode);
  }
}
