package dev.pluginhost.serve.endpoint;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.project.Toolbox;
import dev.pluginhost.project.catalogue.Route;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.Modern;
import dev.pluginhost.serve.http.HttpCall;
import dev.pluginhost.upstream.connection.ParamHeaders;
import java.util.Map;
import java.util.Optional;
import org.eclipse.jetty.http.HttpStatus;

/**
 * Revision 2026-07-28 repeats parts of a request in headers. A proxy may act on those, so they must
 * agree with the body.
 */
final class ModernHeaders {
  static final String VERSION = "MCP-Protocol-Version";

  private ModernHeaders() {}

  /** Why the request must be refused with status 400. */
  static Optional<Reply> check(HttpCall call, JsonNode request, Toolbox toolbox) {
    ObjectNode params = JsonRpc.params(request);
    JsonNode version = params.path("_meta").path(Modern.VERSION);
    return (version.isTextual()
            ? mismatch(call, VERSION, Optional.of(version.asText()))
            : Optional.<Reply>empty())
        .or(() -> ModernMethods.checkMeta(params))
        .or(() -> mismatch(call, "Mcp-Method", Optional.of(request.path("method").asText())))
        .or(() -> checkNamed(call, request.path("method").asText(), params, toolbox));
  }

  /** The status that an answer goes out with. */
  static int statusOf(JsonNode response) {
    return switch (response.path("error").path("code").asInt()) {
      case JsonRpc.METHOD_NOT_FOUND -> HttpStatus.NOT_FOUND_404;
      case Modern.HEADER_MISMATCH, Modern.MISSING_CAPABILITY, Modern.UNSUPPORTED_VERSION ->
          HttpStatus.BAD_REQUEST_400;
      default -> HttpStatus.OK_200;
    };
  }

  private static Optional<Reply> checkNamed(
      HttpCall call, String method, ObjectNode params, Toolbox toolbox) {
    Optional<String> name =
        Optional.ofNullable(
            params.path(method.equals("resources/read") ? "uri" : "name").textValue());
    return switch (method) {
      case "prompts/get", "resources/read" -> mismatch(call, "Mcp-Name", name);
      case "tools/call" ->
          mismatch(call, "Mcp-Name", name)
              .or(
                  () ->
                      name.flatMap(toolbox::toolNow)
                          .flatMap(tool -> checkArguments(call, tool, params)));
      default -> Optional.empty();
    };
  }

  private static Optional<Reply> checkArguments(HttpCall call, Route tool, ObjectNode params) {
    // "attach" relays an agent that speaks stdio, which has no headers to give.
    boolean required = call.query("ambient").isEmpty();
    ParamHeaders headers = ParamHeaders.of(tool.definition());
    Map<String, String> expected = headers.valuesIn(params.path("arguments"));
    return headers.names().stream()
        .filter(name -> headers.isValid() && (required || call.header(name).isPresent()))
        .flatMap(name -> mismatch(call, name, Optional.ofNullable(expected.get(name))).stream())
        .findFirst();
  }

  private static Optional<Reply> mismatch(HttpCall call, String header, Optional<String> expected) {
    Optional<String> given = call.header(header);
    return given.isPresent() == expected.isPresent()
            && given.flatMap(ParamHeaders::decode).equals(expected)
        ? Optional.empty()
        : Optional.of(
            Reply.fault(
                Modern.HEADER_MISMATCH,
                "The " + header + " header is missing, or does not match the body"));
  }
}
