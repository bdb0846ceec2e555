package dev.pluginhost.cli.install;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.HostIdentity;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The host's table in Codex's TOML config. */
record CodexServer(Path file, ObjectNode entry) implements Addition {
  private static final String SERVERS = "mcp_servers";
  private static final String HEADER_START =
      "^[ \\t]*\\[[ \\t]*mcp_servers[ \\t]*\\.[ \\t]*([\"']?)plugin-host\\1[ \\t]*";

  /** Up to the last line before the next table that is neither blank nor a comment. */
  private static final String BODY =
      "].*+\\R?+(?:(?:[ \\t]*+(?:#.*+)?+\\R)*+[ \\t]*+[^\\s#\\[].*+\\R?+)*+";

  private static final Pattern TABLE = Pattern.compile(HEADER_START + BODY, Pattern.MULTILINE);
  private static final Pattern TABLE_OR_SUBTABLE =
      Pattern.compile(HEADER_START + "(?:\\.[^]\\n]+)?" + BODY, Pattern.MULTILINE);

  private static final Pattern LAST_OF_LINE = Pattern.compile("(?m)\\S(?=[ \\t]*+(?:#|$))");

  /** Codex gives a server only a few variables, and these say where the user's host is. */
  private static final List<String> FORWARDED =
      List.of(
          "XDG_CONFIG_HOME",
          "XDG_DATA_HOME",
          "XDG_STATE_HOME",
          "XDG_CACHE_HOME",
          Environment.TOKEN_VARIABLE);

  @Override
  public String addTo(String text) throws IOException {
    JsonNode present = parse(text).path(SERVERS).path(HostIdentity.NAME);
    if (present.isMissingNode()) {
      return checked(text, withTable(text), Optional.of(newTable()));
    }
    if (!present.has("command")) {
      throw new IOException(
          "\"%s.%s\" exists and has no \"command\"; remove it"
              .formatted(SERVERS, HostIdentity.NAME));
    }
    // Key by key, so that what the user has added to the table or changed in it stays.
    String edited = text;
    for (Map.Entry<String, JsonNode> field : entry.properties()) {
      if (!field.getValue().equals(present.get(field.getKey()))) {
        edited = withValue(edited, field.getKey(), field.getValue());
      }
    }
    return checked(text, edited, Optional.of(((ObjectNode) present).setAll(entry)));
  }

  @Override
  public String removeFrom(String text) throws IOException {
    return parse(text).path(SERVERS).has(HostIdentity.NAME)
        ? checked(text, TABLE_OR_SUBTABLE.matcher(text).replaceAll(""), Optional.empty())
        : text;
  }

  private ObjectNode newTable() {
    return entry
        .deepCopy()
        .put("startup_timeout_sec", 60)
        .set("env_vars", PlainJson.tree(FORWARDED));
  }

  private String withTable(String text) {
    String newline = JsonText.newlineOf(text);
    String separator = text.isEmpty() ? "" : newline.repeat(text.endsWith("\n") ? 1 : 2);
    StringBuilder table = new StringBuilder("[mcp_servers.plugin-host]").append(newline);
    // JSON's strings, numbers and arrays are valid TOML.
    newTable().forEachEntry((key, value) -> table.append(key + " = " + value + newline));
    return text + separator + table;
  }

  private static String withValue(String text, String key, JsonNode value) throws IOException {
    Matcher table = TABLE.matcher(text);
    if (!table.find()) {
      throw unsupportedLayout();
    }
    Matcher assignment =
        Pattern.compile("(?m)^[ \\t]*([\"']?)" + key + "\\1[ \\t]*=[ \\t]*")
            .matcher(text)
            .region(table.start(), table.end());
    if (assignment.find()) {
      return text.substring(0, assignment.end())
          + value
          + text.substring(endOfValue(text, assignment.end()));
    }
    int afterHeader = text.indexOf('\n', table.start()) + 1;
    return text.substring(0, afterHeader)
        + key
        + " = "
        + value
        + JsonText.newlineOf(text)
        + text.substring(afterHeader);
  }

  /** A value may span lines and hold "#", so it ends at the first likely place where it parses. */
  private static int endOfValue(String text, int start) throws IOException {
    for (Matcher end = LAST_OF_LINE.matcher(text).region(start, text.length()); end.find(); ) {
      try {
        parse("value = " + text.substring(start, end.end()));
        return end.end();
      } catch (IOException unfinished) {
        // It goes on.
      }
    }
    throw unsupportedLayout();
  }

  /**
   * TOML has more ways to write a table than the patterns know, so the parser has the last word.
   */
  private static String checked(String text, String edited, Optional<JsonNode> table)
      throws IOException {
    try {
      ObjectNode after = parse(edited);
      if (table.equals(Optional.ofNullable(after.path(SERVERS).get(HostIdentity.NAME)))
          && withoutEntry(after).equals(withoutEntry(parse(text)))) {
        return edited;
      }
    } catch (IOException clash) {
      throw unsupportedLayout();
    }
    throw unsupportedLayout();
  }

  private static IOException unsupportedLayout() {
    return new IOException(
        "\"mcp_servers\" is not written as [mcp_servers.NAME] tables; edit it by hand (see --print)");
  }

  private static ObjectNode withoutEntry(ObjectNode config) {
    if (config.get(SERVERS) instanceof ObjectNode servers) {
      servers.remove(HostIdentity.NAME);
      if (servers.isEmpty()) {
        config.remove(SERVERS);
      }
    }
    return config;
  }

  private static ObjectNode parse(String text) throws IOException {
    try {
      return new TomlMapper().readTree(text) instanceof ObjectNode config ? config : Json.object();
    } catch (JsonProcessingException e) {
      throw JsonText.located(e);
    }
  }
}
