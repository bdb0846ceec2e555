package dev.pluginhost.serve.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.project.Project;
import dev.pluginhost.project.Toolbox;
import dev.pluginhost.project.catalogue.ToolId;
import dev.pluginhost.project.catalogue.ToolTable;
import dev.pluginhost.protocol.message.ListKind;
import dev.pluginhost.serve.endpoint.ProjectRequests;
import dev.pluginhost.serve.http.HttpCall;
import dev.pluginhost.serve.http.HttpRoute;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.http.HttpStatus;

/** A project's lists as agents get them, and beside each list who offers its items. */
final class CatalogueRoutes implements HttpRoute.Group {
  private final ProjectRequests projects;

  @Inject
  CatalogueRoutes(ProjectRequests projects) {
    this.projects = projects;
  }

  @Override
  public List<HttpRoute> routes() {
    return List.of(
        HttpRoute.of("GET", "/api/tool", projects.handler(CatalogueRoutes::tools)),
        route("/api/prompt", ListKind.PROMPTS),
        route("/api/resource", ListKind.RESOURCES),
        route("/api/resource/template", ListKind.TEMPLATES));
  }

  private HttpRoute route(String path, ListKind kind) {
    return HttpRoute.of(
        "GET", path, projects.handler((call, project) -> list(call, project, kind)));
  }

  private static CompletableFuture<?> tools(HttpCall call, Project project) {
    Optional<String> name = call.query("name");
    return name.isPresent() ? tool(call, project, name.get()) : list(call, project, ListKind.TOOLS);
  }

  private static CompletableFuture<?> list(HttpCall call, Project project, ListKind kind) {
    Toolbox toolbox =
        call.query("all").filter("true"::equals).isPresent()
            ? project.toolbox().searching(false)
            : project.toolbox();
    return project
        .caughtUp()
        .thenCompose(view -> toolbox.list(kind))
        .thenAccept(table -> respond(call, project, table, table.listed(), kind));
  }

  /** As a call does, it waits for no other server once the tool is known. */
  private static CompletableFuture<?> tool(HttpCall call, Project project, String name) {
    return project
        .caughtUp()
        .thenCompose(
            now ->
                project.viewWhen(
                    view -> view.settled() || view.tables().all().find(name).isPresent()))
        .thenAccept(
            view -> {
              ToolTable table = view.tables().all();
              ArrayNode found = Json.array();
              table
                  .find(name)
                  .filter(table::isListed)
                  .ifPresent(route -> found.add(route.definition()));
              respond(call, project, table, found, ListKind.TOOLS);
            });
  }

  private static void respond(
      HttpCall call, Project project, ToolTable table, ArrayNode items, ListKind kind) {
    ObjectNode body = Located.of(project, items);
    ObjectNode owners = body.putObject("owners");
    for (JsonNode item : items) {
      String key = item.path(kind.key).asText();
      table.find(key).ifPresent(route -> owners.set(key, describe(route.id())));
    }
    call.respond(HttpStatus.OK_200, body);
  }

  private static ObjectNode describe(ToolId id) {
    return Json.object().put("type", id.fromPlugin() ? "plugin" : "server").put("name", id.owner());
  }
}
