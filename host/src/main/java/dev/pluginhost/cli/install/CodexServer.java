package dev.pluginhost.cli.install;

import static dev.pluginhost.base.platform.HostIdentity.NAME;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.cli.edit.JsonText;
import dev.pluginhost.config.Sieve;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The host's table in Codex's config.
 *
 * @param launch the keys that say what is run
 * @param variables what Codex is to pass on, since it gives a server only a few
 */
record CodexServer(Path file, ObjectNode launch, Collection<String> variables) implements Addition {
  private static final String VARIABLES = "env_vars";

  /** Codex waits a second for its servers, unless one is "required". Then it exits without it. */
  private static final String GRACE = "mcp_optional_startup_grace_ms";

  private static final String OUR_GRACE =
      GRACE + " = " + Agent.START_WAIT.toMillis() + " # for " + NAME;

  @Override
  public String addTo(String text) throws IOException {
    CodexConfig config = CodexConfig.parse(text);
    String edited =
        (config.server(NAME).isMissingNode() ? created(config) : updated(config)).text();
    if (config.root().has(GRACE)) {
      return edited;
    }
    // Editors look for a schema in the first line.
    int start = edited.startsWith("#:schema") ? edited.indexOf('\n') + 1 : 0;
    return edited.substring(0, start)
        + OUR_GRACE
        + JsonText.newlineOf(text)
        + edited.substring(start);
  }

  @Override
  public String removeFrom(String text) throws IOException {
    return CodexConfig.parse(text)
        .without(NAME)
        .text()
        .replaceFirst("(?m)^" + Pattern.quote(OUR_GRACE) + "\\R", "");
  }

  private CodexConfig created(CodexConfig config) throws IOException {
    String newline = JsonText.newlineOf(config.text());
    StringBuilder table = new StringBuilder("[mcp_servers.plugin-host]").append(newline);
    wantedIn(Json.object())
        .forEachEntry((key, value) -> table.append(key + " = " + value + newline));
    return config.with(NAME, table.toString());
  }

  /** Key by key, so that what the user has added to the table or changed in it stays. */
  private CodexConfig updated(CodexConfig before) throws IOException {
    if (!before.server(NAME).has("command")) {
      throw new IOException(
          "\"%s.%s\" exists and has no \"command\"; remove it"
              .formatted(CodexConfig.SERVERS, NAME));
    }
    CodexConfig config = before;
    for (Map.Entry<String, JsonNode> field : wantedIn(before.server(NAME)).properties()) {
      config = config.withValue(NAME, field.getKey(), field.getValue());
    }
    return config;
  }

  private ObjectNode wantedIn(JsonNode present) {
    ObjectNode wanted = launch.deepCopy();
    if (!present.has("startup_timeout_sec") && !present.has("startup_timeout_ms")) {
      wanted.put("startup_timeout_sec", 60);
    }
    if (!present.has("tool_timeout_sec")) {
      wanted.put("tool_timeout_sec", (int) Agent.CALL_LIMIT.toSeconds());
    }
    // An item may also be a table, which is not written back as JSON is.
    if (present.path(VARIABLES).valueStream().allMatch(JsonNode::isTextual)) {
      ArrayNode passed = wanted.putArray(VARIABLES);
      Stream.of(
              present.path(VARIABLES).valueStream().map(JsonNode::asText),
              Sieve.ALWAYS_ASKED_OF_CODEX.stream(),
              variables.stream())
          .flatMap(names -> names)
          .distinct()
          .forEach(passed::add);
    }
    return wanted;
  }
}
