package dev.pluginhost.cli.tools;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.protocol.message.ListKind;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** One of a project's lists, as {@code {location, data, owners}}. */
record Catalogue(ListKind kind, JsonNode body) {
  private static final int SUMMARY_LENGTH = 100;

  /** Every item, even where agents get the search tools in their place. */
  static Catalogue of(HostClient project, ListKind kind) throws IOException {
    String route =
        switch (kind) {
          case TOOLS -> "/api/tool?all=true";
          case PROMPTS -> "/api/prompt";
          case RESOURCES -> "/api/resource";
          case TEMPLATES -> "/api/resource/template";
        };
    return new Catalogue(kind, project.get(route));
  }

  /** The first line of an item's description. */
  static String summary(JsonNode item) {
    String first = item.path("description").asText().strip().lines().findFirst().orElse("");
    return Text.shorten(Text.oneLine(first), SUMMARY_LENGTH);
  }

  List<JsonNode> items() {
    return body.path("data").valueStream().toList();
  }

  List<String> names() {
    return items().stream().map(this::nameOf).toList();
  }

  String nameOf(JsonNode item) {
    return item.path(kind.key).asText();
  }

  Optional<JsonNode> find(String name) {
    return items().stream().filter(item -> nameOf(item).equals(name)).findFirst();
  }

  /** As {@code {type, name}}. */
  JsonNode ownerOf(JsonNode item) {
    return body.path("owners").path(nameOf(item));
  }

  Catalogue ownedBy(String owner) {
    return only(item -> ownerOf(item).path("name").asText().equals(owner));
  }

  Catalogue named(String name) {
    return only(item -> nameOf(item).equals(name));
  }

  private Catalogue only(Predicate<JsonNode> wanted) {
    List<JsonNode> kept = items().stream().filter(wanted).toList();
    ObjectNode part = Json.object().set("location", body.path("location"));
    part.putArray("data").addAll(kept);
    ObjectNode owners = part.putObject("owners");
    kept.forEach(item -> owners.set(nameOf(item), ownerOf(item)));
    return new Catalogue(kind, part);
  }
}
