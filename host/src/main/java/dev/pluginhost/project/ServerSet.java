package dev.pluginhost.project;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.api.transport.TransportProvider;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.config.Launch;
import dev.pluginhost.config.Policies;
import dev.pluginhost.config.Policy;
import dev.pluginhost.config.ProjectConfig;
import dev.pluginhost.config.ServerConfig;
import dev.pluginhost.plugin.Contributions;
import dev.pluginhost.project.catalogue.CataloguedServer;
import dev.pluginhost.upstream.supervisor.ManagedServer;
import dev.pluginhost.upstream.supervisor.ServerState;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Brings a project's servers in line with its config, its plugins and the admin API. Confined to
 * the project's queue.
 */
final class ServerSet {
  private final Project.Factory host;
  private final Path directory;
  private final Disconnections disconnections;
  private final Runnable onChange;
  private final SharedLaunches launches;
  private final SortedMap<String, CataloguedServer> servers = new TreeMap<>();
  private final ObjectNode added = Json.object();
  private final Set<String> removed = new HashSet<>();
  private Map<String, String> pluginServers;
  private Set<String> awaitingPlugins = Set.of();

  /** {@code pluginServers} holds the catalogue keys that were remembered from the last run. */
  ServerSet(
      Project.Factory host,
      ScopeKind kind,
      Path directory,
      Disconnections disconnections,
      Map<String, String> pluginServers,
      Runnable onChange) {
    this.host = host;
    launches = new SharedLaunches(host.supervisors, kind);
    this.directory = directory;
    this.disconnections = disconnections;
    this.pluginServers = pluginServers;
    this.onChange = onChange;
  }

  /** Only servers whose entry has changed restart. Returns the warnings about the entries. */
  Set<String> apply(ProjectConfig config, Contributions plugins) {
    ProjectConfig.Servers wanted = config.servers(additions(plugins));
    Map<String, ServerConfig> entries = new TreeMap<>();
    wanted.all().forEach(entry -> entries.put(entry.name(), entry));
    Set<String> fromPlugins = new HashSet<>();
    plugins
        .servers()
        .forEach(plugin -> plugin.entries().fieldNames().forEachRemaining(fromPlugins::add));

    Map<String, String> expected = new HashMap<>(plugins.loading() ? pluginServers : Map.of());
    expected.keySet().removeAll(fromPlugins);
    Set<String> names =
        new TreeSet<>(Sets.difference(Sets.union(entries.keySet(), expected.keySet()), removed));
    List.copyOf(Sets.difference(servers.keySet(), names))
        .forEach(
            gone -> {
              requireNonNull(servers.remove(gone)).remove();
              disconnections.forget(gone);
            });

    launches.keepOnly(names);

    Policies policies = new Policies(config.policies());
    Set<String> awaiting = new HashSet<>();
    Map<String, String> remembered = new HashMap<>(expected);
    for (String name : names) {
      ServerConfig entry = entries.get(name);
      String expectedKey = expected.get(name);
      Optional<Policy> denial = policies.denyingServer(name);
      if (denial.isPresent()) {
        named(name)
            .hold(
                ServerState.DISABLED,
                "it is denied by the policy at " + denial.get().origin(),
                true);
      } else if (expectedKey != null) {
        named(name).awaitPlugins(expectedKey, List.of(), entry == null || entry.enabled());
        awaiting.add(name);
      } else if (!start(requireNonNull(entry), config, plugins)) {
        awaiting.add(name);
      }
      if (fromPlugins.contains(name)
          && entry instanceof ServerConfig.Valid valid
          && valid.enabled()) {
        remembered.put(name, valid.launch().catalogueKey());
      }
    }
    awaitingPlugins = Set.copyOf(awaiting);
    pluginServers = Map.copyOf(remembered);
    return wanted.warnings();
  }

  List<ProjectConfig.Addition> additions(Contributions plugins) {
    return Stream.concat(
            plugins.servers().stream()
                .map(
                    plugin ->
                        new ProjectConfig.Addition(
                            "plugin " + plugin.plugin(), plugin.entries(), false)),
            Stream.of(byApi(added)))
        .toList();
  }

  /** Takes effect at the next {@link #apply}. */
  void put(String name, JsonNode entry, ProjectConfig config) {
    for (ServerConfig tried :
        config.servers(List.of(byApi(Json.object().set(name, entry)))).all()) {
      if (tried.name().equals(name) && tried instanceof ServerConfig.Invalid invalid) {
        throw new ProjectException(ProjectException.Kind.BAD_REQUEST, invalid.problem());
      }
    }
    added.set(name, entry);
    removed.remove(name);
  }

  /** Takes effect at the next {@link #apply}. */
  void remove(String name) {
    if (!servers.containsKey(name)) {
      throw ProjectException.noSuchServer(name);
    }
    added.remove(name);
    removed.add(name);
  }

  SortedMap<String, CataloguedServer.View> look() {
    return new TreeMap<>(Maps.transformValues(servers, CataloguedServer::look));
  }

  /** Leaves for the next host which servers the user has disconnected. */
  void saveDisconnections() {
    servers.forEach(
        (name, server) -> {
          if (server.server().isDisconnected()) {
            disconnections.keep(name, added.has(name));
          } else {
            disconnections.forget(name);
          }
        });
  }

  Set<String> awaitingPlugins() {
    return awaitingPlugins;
  }

  Map<String, String> pluginServers() {
    return pluginServers;
  }

  void shutDown() {
    servers.values().forEach(CataloguedServer::shutDown);
  }

  /** Returns false if the server has to wait for a plugin that may bring its transport. */
  private boolean start(ServerConfig entry, ProjectConfig config, Contributions plugins) {
    CataloguedServer server = named(entry.name());
    if (entry instanceof ServerConfig.Invalid invalid) {
      server.hold(ServerState.FAILED, invalid.problem(), invalid.enabled());
      return true;
    }
    Launch launch = ((ServerConfig.Valid) entry).launch();
    Map<String, TransportProvider> transports = new TreeMap<>(plugins.transports());
    host.transports.forEach(
        builtIn -> builtIn.schemes().forEach(scheme -> transports.put(scheme, builtIn)));
    TransportProvider provider = transports.get(launch.endpoint().scheme());
    if (host.selfReference.isLoop(launch)) {
      server.hold(
          ServerState.DISABLED,
          "it is skipped, since it points back at this host",
          entry.enabled());
    } else if (provider != null) {
      server.run(
          launches.agreeingWith(host.selfReference.withAncestry(launch), config),
          provider,
          entry.enabled());
    } else if (plugins.loading()) {
      server.awaitPlugins(launch.catalogueKey(), launch.secrets(), entry.enabled());
      return false;
    } else {
      transports.remove(Endpoint.Local.SCHEME);
      server.hold(
          ServerState.FAILED,
          "no transport handles the scheme \"%s\" of its \"url\"; the known schemes are %s"
              .formatted(launch.endpoint().scheme(), String.join(", ", transports.keySet())),
          entry.enabled());
    }
    return true;
  }

  private CataloguedServer named(String name) {
    return servers.computeIfAbsent(
        name,
        absent -> {
          ManagedServer server = host.supervisors.manage(name, directory, onChange);
          if (disconnections.recall(name)) {
            server.startDisconnected();
          }
          return new CataloguedServer(name, server, host.catalogues);
        });
  }

  private static ProjectConfig.Addition byApi(ObjectNode entries) {
    return new ProjectConfig.Addition("the admin API", entries, true);
  }
}
