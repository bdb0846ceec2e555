package dev.pluginhost.cli.install;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.cli.edit.JsonText;
import java.io.IOException;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Codex's TOML config, edited as text so that every other character stays. TOML has more ways to
 * write a table than the patterns know, so the parser checks each edit.
 */
final class CodexConfig {
  static final String SERVERS = "mcp_servers";

  /** Up to the last line before the next table that is neither blank nor a comment. */
  private static final String BODY =
      "].*+\\R?+(?:(?:[ \\t]*+(?:#.*+)?+\\R)*+[ \\t]*+[^\\s#\\[].*+\\R?+)*+";

  private static final Pattern LAST_OF_LINE = Pattern.compile("(?m)\\S(?=[ \\t]*+(?:#|$))");

  private final String text;
  private final ObjectNode root;

  private CodexConfig(String text, ObjectNode root) {
    this.text = text;
    this.root = root;
  }

  static CodexConfig parse(String text) throws IOException {
    try {
      return new CodexConfig(
          text, new TomlMapper().readTree(text) instanceof ObjectNode root ? root : Json.object());
    } catch (JsonProcessingException e) {
      throw JsonText.located(e);
    }
  }

  String text() {
    return text;
  }

  JsonNode root() {
    return root;
  }

  JsonNode server(String name) {
    return root.path(SERVERS).path(name);
  }

  /** A server's table and those beneath it, as they are written. */
  String tablesOf(String name) {
    return tables(name).results().map(MatchResult::group).collect(joining());
  }

  CodexConfig without(String name) throws IOException {
    return server(name).isMissingNode()
        ? this
        : checked(tables(name).replaceAll(""), name, Json.object().path(name));
  }

  /** Adds a server at the end. */
  CodexConfig with(String name, String tables) throws IOException {
    String newline = JsonText.newlineOf(text);
    int breaks =
        text.isEmpty() || text.endsWith(newline + newline) ? 0 : text.endsWith("\n") ? 1 : 2;
    return checked(text + newline.repeat(breaks) + tables, name, parse(tables).server(name));
  }

  /** Sets one key in a server's table. JSON's strings, numbers and arrays are valid TOML. */
  CodexConfig withValue(String name, String key, JsonNode value) throws IOException {
    if (value.equals(server(name).get(key))) {
      return this;
    }
    Matcher table = Pattern.compile(headerStart(name) + BODY).matcher(text);
    if (!table.find()) {
      throw unsupportedLayout();
    }
    Matcher assignment =
        Pattern.compile("(?m)^[ \\t]*([\"']?)" + key + "\\1[ \\t]*=[ \\t]*")
            .matcher(text)
            .region(table.start(), table.end());
    int afterHeader = text.indexOf('\n', table.start()) + 1;
    String edited =
        assignment.find()
            ? text.substring(0, assignment.end())
                + value
                + text.substring(endOfValue(assignment.end()))
            : text.substring(0, afterHeader)
                + key
                + " = "
                + value
                + JsonText.newlineOf(text)
                + text.substring(afterHeader);
    return checked(edited, name, server(name).<ObjectNode>deepCopy().set(key, value));
  }

  private Matcher tables(String name) {
    return Pattern.compile(headerStart(name) + "(?:\\.[^]\\n]+)?" + BODY).matcher(text);
  }

  private static String headerStart(String name) {
    return "(?m)^[ \\t]*\\[[ \\t]*mcp_servers[ \\t]*\\.[ \\t]*([\"']?)"
        + Pattern.quote(name)
        + "\\1[ \\t]*";
  }

  /** A value may span lines and hold "#", so it ends at the first likely place where it parses. */
  private int endOfValue(int start) throws IOException {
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
   * The edited text, if {@code name} has the {@code wanted} entry there and all else is the same.
   */
  private CodexConfig checked(String edited, String name, JsonNode wanted) throws IOException {
    try {
      CodexConfig after = parse(edited);
      if (after.server(name).equals(wanted) && after.besides(name).equals(besides(name))) {
        return after;
      }
    } catch (IOException clash) {
      throw unsupportedLayout();
    }
    throw unsupportedLayout();
  }

  private ObjectNode besides(String name) {
    ObjectNode rest = root.deepCopy();
    if (rest.get(SERVERS) instanceof ObjectNode servers) {
      servers.remove(name);
      if (servers.isEmpty()) {
        rest.remove(SERVERS);
      }
    }
    return rest;
  }

  private static IOException unsupportedLayout() {
    return new IOException(
        "\"mcp_servers\" is not written as [mcp_servers.NAME] tables; edit it by hand (see --print)");
  }
}
