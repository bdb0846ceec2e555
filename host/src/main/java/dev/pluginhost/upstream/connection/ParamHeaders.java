package dev.pluginhost.upstream.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The arguments of one tool that revision 2026-07-28 mirrors in {@code Mcp-Param-*} headers. */
public final class ParamHeaders {
  /** Where the HTTP transport finds the finished headers in a request's {@code _meta}. */
  static final String META_KEY = "dev.pluginhost/headers";

  private static final String ANNOTATION = "x-mcp-header";
  private static final Pattern TOKEN = Pattern.compile("[!#$%&'*+.^_`|~0-9A-Za-z-]+");
  private static final Pattern PLAIN = Pattern.compile("(?! )[\\x20-\\x7E]*(?<! )");
  private static final Pattern ENCODED = Pattern.compile("=\\?base64\\?(.*)\\?=");
  private static final Set<String> TYPES = Set.of("string", "integer", "boolean");

  private final Map<String, List<String>> paths = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private boolean valid = true;

  private ParamHeaders() {}

  public static ParamHeaders of(JsonNode tool) {
    ParamHeaders headers = new ParamHeaders();
    headers.visitProperties(tool.path("inputSchema"), List.of());
    return headers;
  }

  public boolean isValid() {
    return valid;
  }

  /** Each header that a call with these arguments has, not yet encoded. */
  public Map<String, String> valuesIn(JsonNode arguments) {
    Map<String, String> values = new TreeMap<>();
    paths.forEach(
        (header, path) -> {
          JsonNode value = arguments;
          for (String key : path) {
            value = value.path(key);
          }
          if (value.isValueNode() && !value.isNull()) {
            values.put(
                header,
                value.isNumber() && value.canConvertToExactIntegral() && value.canConvertToLong()
                    ? Long.toString(value.longValue())
                    : value.asText());
          }
        });
    return values;
  }

  public Set<String> names() {
    return paths.keySet();
  }

  static String encode(String value) {
    return PLAIN.matcher(value).matches() && !ENCODED.matcher(value).matches()
        ? value
        : "=?base64?" + Base64.getEncoder().encodeToString(value.getBytes(UTF_8)) + "?=";
  }

  /** The value that a header stands for, or nothing if it is malformed. */
  public static Optional<String> decode(String header) {
    Matcher encoded = ENCODED.matcher(header);
    if (!encoded.matches()) {
      return Optional.of(header).filter(PLAIN.asMatchPredicate());
    }
    try {
      return Optional.of(encoded.group(1))
          .filter(text -> text.length() % 4 == 0)
          .map(text -> new String(Base64.getDecoder().decode(text), UTF_8));
    } catch (IllegalArgumentException notBase64) {
      return Optional.empty();
    }
  }

  /**
   * The annotation counts only on a chain of {@code properties}; anywhere else it spoils the tool.
   */
  private void visitProperties(JsonNode schema, List<String> path) {
    for (Map.Entry<String, JsonNode> keyword : schema.properties()) {
      if (keyword.getKey().equals("properties")) {
        keyword
            .getValue()
            .properties()
            .forEach(
                property ->
                    visitProperties(
                        property.getValue(),
                        ImmutableList.<String>builder()
                            .addAll(path)
                            .add(property.getKey())
                            .build()));
      } else if (keyword.getKey().equals(ANNOTATION)) {
        JsonNode name = keyword.getValue();
        valid &=
            name.isTextual()
                && TOKEN.matcher(name.asText()).matches()
                && isPrimitive(schema.path("type"))
                && paths.put("Mcp-Param-" + name.asText(), path) == null;
      } else {
        valid &= keyword.getValue().findValue(ANNOTATION) == null;
      }
    }
  }

  private static boolean isPrimitive(JsonNode type) {
    return type.isArray()
        ? type.valueStream().allMatch(one -> one.asText().equals("null") || isPrimitive(one))
        : TYPES.contains(type.asText());
  }
}
