package dev.pluginhost.cli.install;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CaseFormat;
import com.google.common.collect.Comparators;
import com.google.common.hash.Hashing;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.cli.edit.JsonText;
import dev.pluginhost.cli.edit.TextFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Whether the person has approved the host's hooks in Codex, from best to worst. Only Codex writes
 * that, as a hash for each hook.
 */
enum CodexApproval {
  GIVEN,
  /** A hook has changed since, or this Codex hashes in another way. */
  FOR_ANOTHER_FORM,
  MISSING,
  SWITCHED_OFF;

  static CodexApproval of(HookEntries hooks) throws IOException {
    JsonNode states =
        CodexConfig.parse(TextFile.read(hooks.file().resolveSibling("config.toml")).text())
            .root()
            .at("/hooks/state");
    CodexApproval worst = GIVEN;
    for (Map.Entry<String, String> hook : hashesByPlace(hooks).entrySet()) {
      // Codex follows links in the folder that CODEX_HOME names.
      Path real = hooks.file().resolveSibling(".").toRealPath().resolve(hooks.file().getFileName());
      JsonNode state =
          states.has(real + hook.getKey())
              ? states.path(real + hook.getKey())
              : states.path(hooks.file() + hook.getKey());
      worst = Comparators.max(worst, of(state, hook.getValue()));
    }
    return worst;
  }

  /** By what follows the file's path in the key of each hook's approval. */
  static Map<String, String> hashesByPlace(HookEntries hooks) throws IOException {
    String text = TextFile.read(hooks.file()).text();
    JsonText json = JsonText.parse(text);
    Map<String, String> hashes = new LinkedHashMap<>();
    for (HookEntries.Place place : hooks.placesIn(text)) {
      String event = CaseFormat.UPPER_CAMEL.to(CaseFormat.LOWER_UNDERSCORE, place.event());
      ObjectNode hook = json.at(place.path()).deepCopy();
      if (hook.has("command") && !hook.has("async")) {
        hook.put("async", false);
      }
      if (!hook.has("timeout")) {
        hook.put("timeout", 600);
      }
      ObjectNode identity = Json.object().put("event_name", event);
      JsonNode matcher = json.at(place.groupPath()).path("matcher");
      if (matcher.isTextual()) {
        identity.set("matcher", matcher);
      }
      identity.putArray("hooks").add(hook);
      hashes.put(
          ":%s:%s:%s".formatted(event, place.group(), place.hook()),
          "sha256:" + Hashing.sha256().hashBytes(Json.bytes(Json.sorted(identity))));
    }
    return hashes;
  }

  private static CodexApproval of(JsonNode state, String hash) {
    if (!state.path("enabled").asBoolean(true)) {
      return SWITCHED_OFF;
    }
    if (!state.has("trusted_hash")) {
      return MISSING;
    }
    return state.path("trusted_hash").asText().equals(hash) ? GIVEN : FOR_ANOTHER_FORM;
  }
}
