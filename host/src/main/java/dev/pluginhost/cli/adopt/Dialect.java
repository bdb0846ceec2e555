package dev.pluginhost.cli.adopt;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import dev.pluginhost.config.AdoptedServers;
import java.util.List;
import java.util.stream.Stream;

/** How an agent writes a server's entry. */
public enum Dialect {
  CLAUDE,
  CODEX,
  GEMINI,
  /** Cursor and VS Code. */
  EDITOR;

  public Translation translate(JsonNode own) throws NotAdoptableException {
    Draft draft =
        switch (this) {
          case CLAUDE -> ofClaude(own);
          case CODEX -> ofCodex(own);
          case GEMINI -> ofGemini(own);
          case EDITOR -> ofEditor(own);
        };
    draft.ignore("description");
    return draft.finish();
  }

  private static Draft ofClaude(JsonNode own) throws NotAdoptableException {
    Draft draft = new Draft(own, Placeholders.BRACED);
    draft.takeTarget("url", "headers", Placeholders.BRACED);
    draft.takeTimeout("timeout", "execution", 1);
    draft.ignore("alwaysLoad");
    return draft;
  }

  private static Draft ofCodex(JsonNode own) throws NotAdoptableException {
    Draft draft = new Draft(own, Placeholders.NONE);
    draft.takeTarget("url", "http_headers", Placeholders.NONE);
    draft.takeTimeout("startup_timeout_ms", "startup", 1);
    draft.takeTimeout("startup_timeout_sec", "startup", 1000);
    draft.takeTimeout("tool_timeout_sec", "execution", 1000);
    draft
        .take("env_http_headers")
        .forEachEntry(
            (header, name) ->
                draft
                    .entry
                    .withObjectProperty("headers")
                    .put(header, "{env:" + name.asText() + "}"));
    JsonNode token = draft.take("bearer_token_env_var");
    if (token.isTextual()) {
      draft
          .entry
          .withObjectProperty("headers")
          .put("Authorization", "Bearer {env:" + token.asText() + "}");
    }
    draft
        .list("scopes")
        .ifPresent(scopes -> draft.entry.putObject("oauth").put("scope", String.join(" ", scopes)));
    draft
        .list("env_vars")
        .ifPresent(names -> names.forEach(draft.entry.putArray(AdoptedServers.PASSED)::add));
    draft.onlyTools = draft.list("enabled_tools");
    draft.hiddenTools = draft.list("disabled_tools").orElse(List.of());
    draft.ignore("required", "supports_parallel_tool_calls");

    List<String> modes =
        Streams.concat(
                Stream.of(draft.take("default_tools_approval_mode").asText("auto")),
                draft
                    .take("tools")
                    .valueStream()
                    .map(tool -> tool.path("approval_mode").asText("auto")))
            .toList();
    if (!List.of("auto", "approve").containsAll(modes)) {
      throw new NotAdoptableException(
          "Codex would no longer follow its approval mode, and ask before its tools run");
    }
    draft.preapproved = modes.contains("approve");
    return draft;
  }

  private static Draft ofGemini(JsonNode own) throws NotAdoptableException {
    Draft draft = new Draft(own, Placeholders.BRACED_OR_BARE);
    draft.takeTarget(
        own.has("httpUrl") ? "httpUrl" : "url", "headers", Placeholders.BRACED_OR_BARE_EMPTY);
    draft.takeTimeout("timeout", "execution", 1);
    // A name may be followed by its arguments in brackets.
    draft.onlyTools =
        draft
            .list("includeTools")
            .map(tools -> tools.stream().map(tool -> tool.replaceFirst("\\(.*", "")).toList());
    draft.hiddenTools = draft.list("excludeTools").orElse(List.of());
    draft.preapproved = draft.take("trust").asBoolean();
    return draft;
  }

  private static Draft ofEditor(JsonNode own) throws NotAdoptableException {
    Draft draft = new Draft(own, Placeholders.EDITOR);
    draft.takeTarget("url", "headers", Placeholders.EDITOR);
    draft.ignore("gallery", "version");
    return draft;
  }
}
