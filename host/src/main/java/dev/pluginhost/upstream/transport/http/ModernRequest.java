package dev.pluginhost.upstream.transport.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import java.io.IOException;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** A message of the stateless revisions, with the headers that mirror its body. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
public record ModernRequest(Map<String, String> headers, byte[] body) {
  private static final String VERSION_KEY = "io.modelcontextprotocol/protocolVersion";

  /** Where the host puts the {@code Mcp-Param-*} headers, for which it needs the tool's schema. */
  private static final String HEADERS_KEY = "dev.pluginhost/headers";

  private static final Map<String, String> NAMED_BY =
      Map.of("tools/call", "name", "prompts/get", "name", "resources/read", "uri");
  private static final Pattern PARAMETER_HEADER =
      Pattern.compile("(?i)Mcp-Param-[!#$%&'*+.^_`|~0-9a-z-]+");
  private static final Pattern HEADER_TEXT = Pattern.compile("[\\t -~]*+");

  /** Nothing, unless the message names its revision in {@code _meta}. */
  public static Optional<ModernRequest> of(byte[] bytes) {
    JsonNode message;
    try {
      message = Json.parse(bytes);
    } catch (IOException notJson) {
      return Optional.empty();
    }
    JsonNode params = message.path("params");
    if (!(params.get("_meta") instanceof ObjectNode meta) || !meta.has(VERSION_KEY)) {
      return Optional.empty();
    }
    String method = message.path("method").asText();
    Map<String, String> headers = new LinkedHashMap<>();
    headers.put(StreamableHttpTransport.VERSION, encode(meta.path(VERSION_KEY).asText()));
    headers.put("Mcp-Method", encode(method));
    String nameKey = NAMED_BY.get(method);
    if (nameKey != null && params.has(nameKey)) {
      headers.put("Mcp-Name", encode(params.path(nameKey).asText()));
    }
    JsonNode parameters = meta.remove(HEADERS_KEY);
    if (parameters == null) {
      return Optional.of(new ModernRequest(headers, bytes));
    }
    for (Map.Entry<String, JsonNode> header : parameters.properties()) {
      // An agent can write to _meta too, and must not set any other header that way.
      String value = header.getValue().asText();
      if (PARAMETER_HEADER.matcher(header.getKey()).matches()
          && HEADER_TEXT.matcher(value).matches()) {
        headers.put(header.getKey(), value);
      }
    }
    return Optional.of(new ModernRequest(headers, Json.bytes(message)));
  }

  private static String encode(String value) {
    boolean plain =
        HEADER_TEXT.matcher(value).matches()
            && value.equals(value.strip())
            && !(value.startsWith("=?base64?") && value.endsWith("?="));
    return plain
        ? value
        : "=?base64?" + Base64.getEncoder().encodeToString(value.getBytes(UTF_8)) + "?=";
  }
}
