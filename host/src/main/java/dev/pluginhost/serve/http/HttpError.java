package dev.pluginhost.serve.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import org.eclipse.jetty.http.HttpStatus;

/** Ends a request with a status and a JSON body. */
public final class HttpError extends RuntimeException {
  private final int status;
  private final ObjectNode body;

  /** In the shape of OpenCode's errors, where {@code tag} names the kind. */
  public HttpError(int status, String tag, String message) {
    this(status, Json.object().put("_tag", tag).put("message", message));
  }

  public HttpError(int status, ObjectNode body) {
    super("HTTP " + status, null, false, false);
    this.status = status;
    this.body = body;
  }

  public static HttpError badRequest(String message) {
    return new HttpError(HttpStatus.BAD_REQUEST_400, "InvalidRequestError", message);
  }

  public static HttpError forbidden(String message) {
    return new HttpError(HttpStatus.FORBIDDEN_403, "ForbiddenError", message);
  }

  public static HttpError notFound(String message) {
    return new HttpError(HttpStatus.NOT_FOUND_404, "NotFoundError", message);
  }

  int status() {
    return status;
  }

  ObjectNode body() {
    return body;
  }
}
