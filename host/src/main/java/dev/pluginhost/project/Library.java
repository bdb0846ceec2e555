package dev.pluginhost.project;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.HostIdentity;
import dev.pluginhost.project.catalogue.CataloguedServer;
import dev.pluginhost.project.catalogue.Offering;
import dev.pluginhost.project.catalogue.Route;
import dev.pluginhost.project.catalogue.ToolId;
import dev.pluginhost.project.catalogue.ToolTable;
import dev.pluginhost.project.catalogue.UriTemplates;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.call.Undelivered;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.ListKind;
import dev.pluginhost.protocol.message.Modern;
import dev.pluginhost.upstream.supervisor.Interest;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;

/** Routes what is not a tool call: prompts, resources, completions, and agents' standing wishes. */
record Library(ProjectView view, Selection selection) {
  CompletableFuture<Reply> request(String method, ObjectNode params, Arrival arrival) {
    if (selection.server().isPresent() && !selection.isLimited()) {
      return requestOf(view.server(selection.server().get()), method, params, arrival);
    }
    return switch (method) {
      case "prompts/get" -> prompt(params, arrival);
      case "resources/read" ->
          firstSuccess(
              ownersOf(params.path("uri").asText()).iterator(),
              notFound(params),
              server -> new Reads(view, arrival).resource(server, params));
      case "completion/complete" -> complete(params, arrival);
      default ->
          completedFuture(
              Reply.fault(
                  JsonRpc.METHOD_NOT_FOUND,
                  HostIdentity.NAME + " does not support " + method + " on this endpoint"));
    };
  }

  /** Keeps the wish with the first server that accepts it, until {@code ended} is done. */
  CompletableFuture<Reply> subscribe(String uri, Interest interest, CompletableFuture<?> ended) {
    return firstSuccess(
        ownersOf(uri).iterator(),
        notFound(Json.object().put("uri", uri)),
        server -> {
          Optional<Reply> refusal =
              refusal(ListKind.RESOURCES, new ToolId(false, server.name(), uri));
          if (refusal.isPresent()) {
            return completedFuture(refusal.get());
          }
          Cancellable kept = server.server().keep(interest);
          Futures.whenDone(ended, kept::cancel);
          CompletableFuture<Reply> answer = server.server().confirm(interest);
          Futures.whenDone(
              answer,
              reply -> (reply.isError() ? kept : Cancellable.NONE).cancel(),
              failure -> kept.cancel());
          return answer;
        });
  }

  /** The servers that this endpoint offers more than tools of. */
  List<CataloguedServer.View> servers() {
    return selection.isLimited() ? List.of() : selection.servers(view.servers());
  }

  ObjectNode capabilities() {
    ObjectNode all = Json.object();
    all.putObject("tools");
    if (!selection.isLimited()) {
      // Servers come and go in a session, so the whole project declares whatever one might bring.
      Stream.of("prompts", "logging", "completions").forEach(all::putObject);
      all.putObject("resources").put("subscribe", true);
    }
    ObjectNode declared =
        servers().stream()
            .filter(server -> selection.server().isPresent())
            .flatMap(server -> server.offering().stream())
            .map(known -> known.capabilities().deepCopy())
            .findAny()
            .orElse(all);
    declared.putIfAbsent("tools", Json.object());
    for (ListKind kind : ListKind.values()) {
      if (declared.has(kind.capability)) {
        // Whatever the server says, a list can change when it is replaced.
        (declared.get(kind.capability) instanceof ObjectNode given
                ? given
                : declared.putObject(kind.capability))
            .put("listChanged", true);
      }
    }
    return declared;
  }

  String instructions(int room) {
    Map<String, String> byServer = new LinkedHashMap<>();
    for (CataloguedServer.View server : servers()) {
      server
          .offering()
          .map(Offering::instructions)
          .filter(text -> !text.isBlank() && server.status().state().listsTools())
          .ifPresent(text -> byServer.put(server.name(), text));
    }
    return selection.server().isPresent()
        ? String.join("", byServer.values())
        : Instructions.joined(byServer, room);
  }

  /** On one server's endpoint any method is that server's business, known to the host or not. */
  private CompletableFuture<Reply> requestOf(
      CataloguedServer.View server, String method, ObjectNode params, Arrival arrival) {
    if (method.equals("resources/read")) {
      return new Reads(view, arrival).resource(server, params);
    }
    if (method.equals("prompts/get") && view.permissions().guardsPrompts()) {
      ObjectNode prompt = Json.object().put("name", params.path("name").asText());
      return params.path("name").isTextual()
          ? new Reads(view, arrival)
              .prompt(server.forwarder().routeTo(ListKind.PROMPTS, prompt), params)
          : Reads.invalid("name");
    }
    JsonNode completed = params.path("ref").path("name");
    Optional<Reply> refusal =
        method.equals("completion/complete") && completed.isTextual()
            ? refusal(ListKind.PROMPTS, new ToolId(false, server.name(), completed.asText()))
            : Optional.empty();
    return refusal.isPresent()
        ? completedFuture(refusal.get())
        : server.forwarder().send(method, params, arrival.forServer(server));
  }

  private Optional<Reply> refusal(ListKind kind, ToolId id) {
    return Reads.denial(view.permissions(), kind, id)
        .map(reason -> Undelivered.NOT_RUN.reply(false, reason));
  }

  private CompletableFuture<Reply> prompt(ObjectNode params, Arrival arrival) {
    String name = params.path("name").asText();
    return table(ListKind.PROMPTS)
        .find(name)
        .map(route -> new Reads(view, arrival).prompt(route, params))
        .orElseGet(
            () -> completedFuture(Reply.fault(JsonRpc.INVALID_PARAMS, "Unknown prompt: " + name)));
  }

  private CompletableFuture<Reply> complete(ObjectNode params, Arrival arrival) {
    ObjectNode forwarded = params.deepCopy();
    JsonNode reference = forwarded.path("ref");
    Optional<Route> route =
        reference.has("uri")
            ? table(ListKind.TEMPLATES)
                .find(reference.path("uri").asText())
                .or(() -> table(ListKind.RESOURCES).find(reference.path("uri").asText()))
            : table(ListKind.PROMPTS).find(reference.path("name").asText());
    if (route.isEmpty() || !(reference instanceof ObjectNode own)) {
      return completedFuture(
          Reply.fault(JsonRpc.INVALID_PARAMS, "Unknown prompt or resource template"));
    }
    ToolId id = route.get().id();
    if (id.fromPlugin() || !view.server(id.owner()).declares("completions")) {
      ObjectNode nothing = Json.object();
      nothing.putObject("completion").putArray("values");
      return completedFuture(new Reply.Result(nothing));
    }
    own.put(own.has("uri") ? "uri" : "name", id.name());
    return requestOf(view.server(id.owner()), "completion/complete", forwarded, arrival);
  }

  /**
   * Who lists it, else who has a template for it, else anybody with resources: a tool's result may
   * link to one that no list has.
   */
  private List<CataloguedServer.View> ownersOf(String uri) {
    if (selection.server().isPresent()) {
      return servers();
    }
    Optional<Route> listed = table(ListKind.RESOURCES).find(uri);
    if (listed.isPresent()) {
      return List.of(view.server(listed.get().id().owner()));
    }
    List<CataloguedServer.View> byTemplate =
        servers().stream()
            .filter(
                server ->
                    server.routes(ListKind.TEMPLATES).stream()
                        .anyMatch(template -> UriTemplates.matches(template.id().name(), uri)))
            .toList();
    return byTemplate.isEmpty()
        ? servers().stream().filter(server -> server.declares("resources")).toList()
        : byTemplate;
  }

  private static CompletableFuture<Reply> firstSuccess(
      Iterator<CataloguedServer.View> servers,
      Reply otherwise,
      Function<CataloguedServer.View, CompletableFuture<Reply>> attempt) {
    return servers.hasNext()
        ? Futures.then(
            attempt.apply(servers.next()),
            reply ->
                reply.isError()
                    ? firstSuccess(servers, moreTelling(otherwise, reply), attempt)
                    : completedFuture(reply))
        : completedFuture(otherwise);
  }

  /** That one server was not asked, or did not answer, says more than another's "not found". */
  private static Reply moreTelling(Reply earlier, Reply later) {
    return Undelivered.in(earlier).isPresent()
            && Undelivered.in(later).filter(Undelivered.MAY_HAVE_RUN::equals).isEmpty()
        ? earlier
        : later;
  }

  private static Reply notFound(ObjectNode params) {
    ObjectNode error =
        Json.object()
            .put("code", Modern.LEGACY_RESOURCE_NOT_FOUND)
            .put("message", "Resource not found");
    error.putObject("data").put("uri", params.path("uri").asText());
    return new Reply.Fault(error);
  }

  private ToolTable table(ListKind kind) {
    return view.tables().of(kind, selection);
  }
}
