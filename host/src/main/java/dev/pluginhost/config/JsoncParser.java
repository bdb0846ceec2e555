package dev.pluginhost.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Text;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;

/**
 * Parses JSON with comments, trailing commas and substitutions, and keeps the line of each value.
 */
final class JsoncParser {
  static final int MAX_DEPTH = 100;

  private static final JsonFactory JSONC =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
          .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
          .build();

  /** A variable that only a model provider wants need not be set for the host. */
  private static final Set<String> KEYS_OF_THE_HOST =
      Set.of(
          "mcp",
          "mcpServers",
          "plugin",
          "plugins",
          "pluginHost",
          "tools",
          "permission",
          "permissions",
          "policies",
          "experimental");

  private final String source;
  private final Substitutions substitutions;

  /** Where a placeholder stood without quotes, as offsets into the text that is parsed. */
  private final Set<Long> barePlaceholders = new HashSet<>();

  private JsoncParser(String source, Substitutions substitutions) {
    this.source = source;
    this.substitutions = substitutions;
  }

  /** Parses an object. A text that is empty, or all comment, is an empty one. */
  static ConfigValue parse(String text, String source, Substitutions substitutions)
      throws ConfigException {
    return new JsoncParser(source, substitutions).document(text);
  }

  private ConfigValue document(String text) throws ConfigException {
    try (JsonParser parser = JSONC.createParser(quoteBarePlaceholders(text).toCharArray())) {
      try {
        if (parser.nextToken() == null) {
          return ConfigValue.of(Json.object(), new Origin(source, 0));
        }
        if (!parser.isExpectedStartObjectToken()) {
          throw fault(parser.currentTokenLocation(), "expected an object");
        }
        ConfigValue document = value(parser, origin(parser));
        if (parser.nextToken() != null) {
          throw fault(parser.currentTokenLocation(), "unexpected text after the closing brace");
        }
        return document;
      } catch (StreamConstraintsException e) {
        throw fault(
            parser.currentLocation(),
            "nested deeper than the limit of "
                + MAX_DEPTH
                + " levels, or a key or number is too long");
      } catch (JsonProcessingException e) {
        throw fault(requireNonNullElse(e.getLocation(), parser.currentLocation()), Json.reason(e));
      }
    } catch (IOException e) {
      throw new ConfigException(source + ": " + Text.of(e));
    }
  }

  private String quoteBarePlaceholders(String text) {
    StringBuilder quoted = new StringBuilder();
    int copied = 0;
    for (Matcher found = Placeholders.STRING_COMMENT_OR_BARE.matcher(text); found.find(); ) {
      if (found.start("bare") >= 0) {
        quoted.append(text, copied, found.start());
        barePlaceholders.add((long) quoted.length());
        quoted.append(new String(Json.bytes(TextNode.valueOf(found.group())), UTF_8));
        copied = found.end();
      }
    }
    return quoted.append(text, copied, text.length()).toString();
  }

  private ConfigValue value(JsonParser parser, Origin origin) throws IOException {
    return switch (parser.currentToken()) {
      case START_OBJECT -> object(parser, origin);
      case START_ARRAY -> {
        ArrayNode items = Json.array();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          items.add(value(parser, origin(parser)).json());
        }
        yield ConfigValue.of(items, origin);
      }
      case VALUE_STRING -> {
        boolean bare = barePlaceholders.contains(parser.currentTokenLocation().getCharOffset());
        TextNode expanded = expand(parser, origin);
        yield ConfigValue.of(bare ? bareValue(expanded) : expanded, origin);
      }
      default -> ConfigValue.of(Json.parse(parser.getText()), origin);
    };
  }

  private ConfigValue object(JsonParser parser, Origin origin) throws IOException {
    Map<String, ConfigValue> fields = new LinkedHashMap<>();
    while (parser.nextToken() != JsonToken.END_OBJECT) {
      Origin keyOrigin = origin(parser);
      String key = expand(parser, keyOrigin).asText();
      parser.nextToken();
      fields.put(key, value(parser, keyOrigin));
    }
    return ConfigValue.object(fields, origin);
  }

  /** The key or string that the parser is at. */
  private TextNode expand(JsonParser parser, Origin origin) throws IOException {
    JsonStreamContext topLevel = parser.getParsingContext();
    while (!topLevel.getParent().inRoot()) {
      topLevel = topLevel.getParent();
    }
    return substitutions.expand(
        parser.getText(), origin, KEYS_OF_THE_HOST.contains(topLevel.getCurrentName()));
  }

  /** Without quotes a placeholder stands for one JSON value, or else for its text. */
  private static JsonNode bareValue(TextNode expanded) {
    try {
      return expanded.asText().isBlank() ? NullNode.getInstance() : Json.parse(expanded.asText());
    } catch (IOException notJson) {
      return expanded;
    }
  }

  private Origin origin(JsonParser parser) {
    return new Origin(source, parser.currentTokenLocation().getLineNr());
  }

  private ConfigException fault(JsonLocation at, String problem) {
    return new ConfigException(
        source + ":" + at.getLineNr() + ":" + at.getColumnNr() + ": " + problem);
  }
}
