package dev.pluginhost.serve.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.project.Project;
import dev.pluginhost.serve.http.HttpCall;
import org.eclipse.jetty.http.HttpStatus;

/** The envelope that OpenCode 2 puts around what it says of a project. */
public final class Located {
  private Located() {}

  public static ObjectNode of(Project project, JsonNode data) {
    ObjectNode body = Json.object();
    body.putObject("location").put("directory", project.directory().toString());
    return body.set("data", data);
  }

  public static void respond(HttpCall call, Project project, JsonNode data) {
    call.respond(HttpStatus.OK_200, of(project, data));
  }
}
