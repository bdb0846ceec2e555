package dev.pluginhost.cli.install;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.BusyFiles;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.PrivateFiles;
import dev.pluginhost.base.platform.VersionedFile;
import dev.pluginhost.cli.edit.JsonText;
import dev.pluginhost.cli.edit.TextFile;
import dev.pluginhost.config.AdoptedServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What the host has taken over from one agent, in two files. One is the config that the host runs,
 * which the user may edit. The other has each entry as the agent had it, to be given back.
 */
final class AdoptionStore {
  private final Path config;
  private final VersionedFile originals;

  AdoptionStore(Environment environment, Agent agent) {
    config = new AdoptedServers(environment, agent.toString()).file();
    originals = new VersionedFile(config.resolveSibling(agent + ".original.json"), 1);
  }

  Path configFile() {
    return config;
  }

  /** The agent's file from which they came. A variable such as CODEX_HOME may now name another. */
  Optional<Path> source() throws IOException {
    return originals.read().map(saved -> Path.of(saved.path("file").asText()));
  }

  List<OwnServer> takenFrom(Path file) throws IOException {
    return saved(file)
        .path("servers")
        .valueStream()
        .map(
            own ->
                new OwnServer(
                    own.path("name").asText(),
                    own.path("project").asText(),
                    own.path("text").asText()))
        .toList();
  }

  /** The originals are written first, so that no server is ever only in its translation. */
  void add(Path file, List<Adoption.Taken> taken) throws IOException {
    JsonText translated =
        TextFile.parse(config, JsonText::parse)
            .put(List.of("version"), Json.object().numberNode(AdoptedServers.FORMAT));
    List<OwnServer> all = new ArrayList<>(takenFrom(file));
    for (Adoption.Taken one : taken) {
      all.removeIf(one.server()::hasPlaceOf);
      all.add(one.server());
      translated = with(one, translated);
    }
    ObjectNode record = Json.object().put("file", file.toString());
    if (!isEdited()) {
      record.put("unedited", digestOf(translated.text()));
    }
    ArrayNode servers = record.putArray("servers");
    all.forEach(
        own ->
            servers
                .addObject()
                .put("name", own.name())
                .put("project", own.project())
                .put("text", own.text()));
    originals.write(record);
    PrivateFiles.write(config, translated.text().getBytes(UTF_8));
  }

  /** Moves a config that the user has edited out of use, and returns the file that then has it. */
  Optional<Path> setEditsAside() throws IOException {
    return isEdited() ? Optional.of(setAside(config, "edited-")) : Optional.empty();
  }

  /** Ends the adoption. With {@code keepOriginals}, returns the file that then has them. */
  Optional<Path> clear(boolean keepOriginals) throws IOException {
    BusyFiles.delete(config);
    if (!keepOriginals) {
      BusyFiles.delete(originals.path());
      return Optional.empty();
    }
    return Optional.of(setAside(originals.path(), "superseded-"));
  }

  private boolean isEdited() throws IOException {
    String unedited = originals.read().map(saved -> saved.path("unedited").asText()).orElse("");
    return Files.exists(config) && !digestOf(TextFile.read(config).text()).equals(unedited);
  }

  private static String digestOf(String text) {
    return Hashing.sha256().hashString(text, UTF_8).toString();
  }

  private static Path setAside(Path file, String prefix) throws IOException {
    Path kept = Files.createTempFile(file.getParent(), prefix, ".json");
    BusyFiles.replace(file, kept);
    return kept;
  }

  private static JsonText with(Adoption.Taken taken, JsonText before) throws IOException {
    OwnServer server = taken.server();
    JsonText json =
        before.put(pathOf(server.project(), "mcp", server.name()), taken.translation().entry());
    for (String project : taken.switchedOffIn()) {
      json =
          json.put(
              pathOf(project, "mcp", server.name(), "enabled"), Json.object().booleanNode(false));
    }
    for (ObjectNode policy : taken.policies()) {
      json = json.append(pathOf(server.project(), "policies"), policy);
    }
    return json;
  }

  private static List<String> pathOf(String project, String... keys) {
    List<String> path =
        new ArrayList<>(project.isEmpty() ? List.of() : List.of("projects", project));
    path.addAll(List.of(keys));
    return path;
  }

  private JsonNode saved(Path file) throws IOException {
    return originals
        .read()
        .filter(saved -> Path.of(saved.path("file").asText()).equals(file))
        .orElseGet(Json::object);
  }
}
