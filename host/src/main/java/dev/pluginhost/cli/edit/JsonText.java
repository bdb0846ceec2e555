package dev.pluginhost.cli.edit;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.primitives.Ints;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.config.Placeholders;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A JSON document with comments, edited as text so that every other character stays. A path is a
 * list of keys and array indexes. New members go first, where no comma or comment has to move.
 */
public final class JsonText {
  private static final JsonMapper JSONC =
      JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();
  private static final Pattern COMMA =
      Pattern.compile("(?:\\s++|//.*+|/\\*(?:[^*]++|\\*(?!/))*+\\*/)*+,");
  private static final Pattern REST_OF_LINE =
      Pattern.compile("[ \\t]*+(,)?[ \\t]*+(?:/\\*.*?\\*/[ \\t]*+)?(?://.*+)?(?=\\R)");
  private static final Pattern FOLLOWED_ON_LINE =
      Pattern.compile("[ \\t]*+(?:(,)[ \\t]*+(?=[^\\s\\]}])|(?=/))");
  private static final Pattern FIRST_INDENT = Pattern.compile("(?m)^([ \\t]+)\"");

  /**
   * Where a member lies.
   *
   * @param start of its key, or in an array of its value
   * @param previousEnd of the member before it, or -1
   */
  private record Span(int start, int valueStart, int end, int previousEnd) {}

  private final String text;
  private final JsonNode root;

  private JsonText(String text, JsonNode root) {
    this.text = text;
    this.root = root;
  }

  /** A text that is empty, or all comment, has no members. */
  public static JsonText parse(String text) throws IOException {
    try {
      JsonNode root = JSONC.readTree(Placeholders.quoted(text));
      if (!root.isObject() && !root.isMissingNode()) {
        throw new IOException("it does not hold a JSON object");
      }
      return new JsonText(text, root);
    } catch (JsonProcessingException e) {
      throw new IOException(located(e).getMessage() + ": " + Json.reason(e), e);
    }
  }

  /** Only the place, since the parser's words may quote a secret. */
  public static IOException located(JsonProcessingException e) {
    return new IOException(
        e.getLocation() == null
            ? "it is nested too deeply, or a value is too long"
            : "there is a syntax error in line " + e.getLocation().getLineNr(),
        e);
  }

  public static String newlineOf(String text) {
    if (text.contains("\r\n")) {
      return "\r\n";
    }
    return text.contains("\r") && !text.contains("\n") ? "\r" : "\n";
  }

  public String text() {
    return text;
  }

  public JsonNode at(List<String> path) {
    JsonNode node = root;
    for (String step : path) {
      Integer index = Ints.tryParse(step);
      node = node.isArray() && index != null ? node.path(index) : node.path(step);
    }
    return node;
  }

  /** Sets a member of an object, creating the objects above it. */
  public JsonText put(List<String> path, JsonNode value) throws IOException {
    if (root.isMissingNode()) {
      String newline = newlineOf(text);
      String before = text.isEmpty() || text.endsWith("\n") ? text : text + newline;
      return parse(before + "{}" + newline).put(path, value);
    }
    if (at(path).equals(value)) {
      return this;
    }
    if (!at(path).isMissingNode()) {
      Span old = locate(path);
      return splice(old.valueStart(), old.end(), format(value, path.size()));
    }
    List<String> parent = path.subList(0, path.size() - 1);
    String key = Iterables.getLast(path);
    if (at(parent).isMissingNode() || at(parent).isNull()) {
      return put(parent, Json.object().set(key, value));
    }
    if (!at(parent).isObject()) {
      throw new IOException("\"" + String.join(".", parent) + "\" must be an object");
    }
    return insert(parent, TextNode.valueOf(key) + ": " + format(value, path.size()));
  }

  /** The value at a path that has one, as it is written. */
  public String textAt(List<String> path) throws IOException {
    Span span = locate(path);
    return text.substring(span.valueStart(), span.end());
  }

  /** Sets a member to a value as {@link #textAt} gave it. */
  public JsonText putText(List<String> path, String written) throws IOException {
    JsonText placed = put(path, TextNode.valueOf(""));
    Span span = placed.locate(path);
    return placed.splice(span.valueStart(), span.end(), written);
  }

  /** Removes a member, and its object too if nothing else was in that. */
  public JsonText prune(List<String> path) throws IOException {
    return at(path).isMissingNode()
        ? this
        : remove(path).removeIfBlank(path.subList(0, path.size() - 1));
  }

  /** Removes an object or array that holds nothing, not even a comment. */
  public JsonText removeIfBlank(List<String> path) throws IOException {
    return at(path).isContainerNode() && isBlank(locate(path)) ? remove(path) : this;
  }

  private boolean isBlank(Span container) {
    return text.substring(container.valueStart() + 1, container.end() - 1).isBlank();
  }

  /** Adds an item to an array, creating it if need be. */
  JsonText prepend(List<String> path, JsonNode item) throws IOException {
    if (at(path).isMissingNode() || at(path).isNull()) {
      return put(path, Json.array().add(item));
    }
    if (!at(path).isArray()) {
      throw new IOException("\"" + String.join(".", path) + "\" must be an array");
    }
    return insert(path, format(item, path.size() + 1));
  }

  /** Adds an item at the end of an array, for a list whose order counts. */
  public JsonText append(List<String> path, JsonNode item) throws IOException {
    if (!at(path).isArray() || at(path).isEmpty()) {
      return at(path).isMissingNode() ? putLast(path, Json.array().add(item)) : prepend(path, item);
    }
    return addAfter(path, Integer.toString(at(path).size() - 1), "", item);
  }

  /** As {@link #put}, but a new member goes last, where a person would have written it. */
  public JsonText putLast(List<String> path, JsonNode value) throws IOException {
    List<String> parent = path.subList(0, path.size() - 1);
    String key = Iterables.getLast(path);
    if (at(parent).isMissingNode() && !parent.isEmpty()) {
      return putLast(parent, Json.object().set(key, value));
    }
    if (!at(path).isMissingNode() || !at(parent).isObject() || at(parent).isEmpty()) {
      return put(path, value);
    }
    String last = requireNonNull(Iterators.getLast(at(parent).fieldNames()));
    return addAfter(parent, last, TextNode.valueOf(key) + ": ", value);
  }

  private JsonText addAfter(List<String> container, String step, String label, JsonNode value)
      throws IOException {
    List<String> lastMember = new ArrayList<>(container);
    lastMember.add(step);
    Span last = locate(lastMember);
    if (startOfLine(last.start()) <= locate(container).valueStart()) {
      return splice(last.end(), last.end(), ", " + label + value);
    }
    // A comment on the last member's line stays beside that member.
    Matcher rest = REST_OF_LINE.matcher(text).region(last.end(), text.length());
    boolean endsLine = rest.lookingAt();
    boolean hasComma = endsLine && rest.group(1) != null;
    int end = endsLine ? rest.end() : last.end();
    int depth = container.size() + 1;
    String added = newlineOf(text) + indent().repeat(depth) + label + format(value, depth);
    String kept = text.substring(last.end(), end);
    return splice(last.end(), end, hasComma ? kept + added + "," : "," + kept + added);
  }

  /**
   * Removes a member that a person may have written: what follows on its line stays on that line.
   */
  public JsonText cut(List<String> path) throws IOException {
    return cutOut(path).closeIfEmpty(path.subList(0, path.size() - 1));
  }

  /** Takes back the line break that its first member brought. */
  private JsonText closeIfEmpty(List<String> container) throws IOException {
    Span span = locate(container);
    return isBlank(span) ? splice(span.valueStart() + 1, span.end() - 1, "") : this;
  }

  private JsonText cutOut(List<String> path) throws IOException {
    Span member = locate(path);
    Matcher following = FOLLOWED_ON_LINE.matcher(text).region(member.end(), text.length());
    if (!following.lookingAt()) {
      return remove(path);
    }
    if (following.group(1) != null) {
      return splice(member.start(), following.end(), "");
    }
    // It is the last, or its comma comes later. Its comment is given a line of its own first.
    String margin = text.substring(startOfLine(member.start()), member.start());
    return margin.isBlank()
        ? splice(member.end(), following.end(), newlineOf(text) + margin).remove(path)
        : remove(path);
  }

  private int startOfLine(int offset) {
    return Math.max(text.lastIndexOf('\n', offset), text.lastIndexOf('\r', offset)) + 1;
  }

  public JsonText remove(List<String> path) throws IOException {
    if (at(path).isMissingNode()) {
      return this;
    }
    Span member = locate(path);
    String before = text.substring(0, member.start());
    String kept = before.stripTrailing();
    String after = text.substring(member.end());
    Matcher ownComma = COMMA.matcher(after);
    if (ownComma.lookingAt()) {
      after = after.substring(0, ownComma.end() - 1) + after.substring(ownComma.end());
    } else if (member.previousEnd() >= 0) {
      Matcher comma = COMMA.matcher(kept).region(member.previousEnd(), kept.length());
      if (comma.lookingAt()) {
        kept = kept.substring(0, comma.end() - 1) + kept.substring(comma.end());
      }
    }
    // The line break before the member may be what ends a comment.
    int keptEnd = before.stripTrailing().length();
    boolean endsComment =
        startOfLine(member.start()) > keptEnd
            && text.substring(startOfLine(keptEnd - 1), keptEnd).contains("//")
            && !after.startsWith(newlineOf(text));
    return parse(kept + (endsComment ? newlineOf(text) : "") + after);
  }

  private JsonText insert(List<String> container, String member) throws IOException {
    Span span = locate(container);
    int inside = span.valueStart() + 1;
    String line = newlineOf(text) + indent().repeat(container.size());
    String rest = !at(container).isEmpty() ? "," : inside == span.end() - 1 ? line : "";
    return splice(inside, inside, line + indent() + member + rest);
  }

  private JsonText splice(int from, int to, String replacement) throws IOException {
    return parse(text.substring(0, from) + replacement + text.substring(to));
  }

  /** Of two members with one key the later counts, as it does for the agent. */
  private Span locate(List<String> path) throws IOException {
    try (JsonParser parser = JSONC.createParser(Placeholders.quoted(text).toCharArray())) {
      parser.nextToken();
      return requireNonNull(locate(parser, path, offset(parser), -1));
    }
  }

  /** Reads the value at which the parser stands to its end. */
  private static @Nullable Span locate(
      JsonParser parser, List<String> path, int start, int previousEnd) throws IOException {
    if (path.isEmpty()) {
      int valueStart = offset(parser);
      parser.skipChildren();
      return new Span(start, valueStart, end(parser), previousEnd);
    }
    if (!parser.currentToken().isStructStart()) {
      return null;
    }
    Span found = null;
    int lastEnd = -1;
    for (int index = 0; !parser.nextToken().isStructEnd(); index++) {
      int memberStart = offset(parser);
      String step = Integer.toString(index);
      if (parser.hasToken(JsonToken.FIELD_NAME)) {
        step = parser.currentName();
        parser.nextToken();
      }
      if (step.equals(path.get(0))) {
        found = locate(parser, path.subList(1, path.size()), memberStart, lastEnd);
      } else {
        parser.skipChildren();
      }
      lastEnd = end(parser);
    }
    return found;
  }

  private static int offset(JsonParser parser) {
    return (int) parser.currentTokenLocation().getCharOffset();
  }

  private static int end(JsonParser parser) throws IOException {
    if (!parser.hasToken(JsonToken.VALUE_STRING)) {
      return offset(parser) + parser.getTextLength();
    }
    parser.finishToken();
    return (int) parser.currentLocation().getCharOffset();
  }

  private String format(JsonNode value, int depth) throws IOException {
    DefaultIndenter lines = new DefaultIndenter(indent(), newlineOf(text) + indent().repeat(depth));
    Separators separators =
        Separators.createDefaultInstance().withObjectFieldValueSpacing(Separators.Spacing.AFTER);
    return JSONC
        .writer(
            new DefaultPrettyPrinter(separators).withObjectIndenter(lines).withArrayIndenter(lines))
        .writeValueAsString(value);
  }

  private String indent() {
    Matcher first = FIRST_INDENT.matcher(text);
    return first.find() ? first.group(1) : "  ";
  }
}
