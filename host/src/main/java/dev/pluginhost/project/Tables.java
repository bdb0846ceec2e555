package dev.pluginhost.project;

import com.google.common.collect.Maps;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.plugin.Contributions;
import dev.pluginhost.plugin.PluginTool;
import dev.pluginhost.project.catalogue.CataloguedServer;
import dev.pluginhost.project.catalogue.Route;
import dev.pluginhost.project.catalogue.ToolId;
import dev.pluginhost.project.catalogue.ToolTable;
import dev.pluginhost.project.permission.Permissions;
import dev.pluginhost.protocol.message.ListKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** The lists of a project's endpoints. They are rebuilt only when what goes into them changes. */
public final class Tables {
  private static final Logger log = MaskedLogger.of(Tables.class);

  private record Key(ListKind kind, Selection selection) {}

  private record Lookup(Selection selection, ToolTable tools) {}

  private final Route statusTool;
  private final Map<String, CataloguedServer.View> servers;
  private final Contributions plugins;
  private final List<Route> pluginTools;
  private final Permissions permissions;
  private final Map<Key, ToolTable> built = new ConcurrentHashMap<>();
  private final Map<Selection, ToolTable> standIns = new ConcurrentHashMap<>();

  /** The last endpoint that was called, which is most often the next one too. */
  private volatile @Nullable Lookup latest;

  static Tables empty(Route statusTool) {
    return new Tables(statusTool, Map.of(), Contributions.NONE, List.of(), Permissions.NONE);
  }

  private Tables(
      Route statusTool,
      Map<String, CataloguedServer.View> servers,
      Contributions plugins,
      List<Route> pluginTools,
      Permissions permissions) {
    this.statusTool = statusTool;
    this.servers = servers;
    this.plugins = plugins;
    this.pluginTools = pluginTools;
    this.permissions = permissions;
  }

  /** The whole project's tools. */
  public ToolTable all() {
    return of(ListKind.TOOLS, Selection.ALL);
  }

  /** One server's tools. */
  public ToolTable of(String server) {
    return of(ListKind.TOOLS, Selection.of(server));
  }

  /** As {@link #of}, for each call of a tool. */
  @SuppressWarnings("ReferenceEquality") // To compare them would cost what this saves.
  ToolTable toolsOf(Selection selection) {
    Lookup known = latest;
    if (known == null || known.selection() != selection) {
      known = new Lookup(selection, of(ListKind.TOOLS, selection));
      latest = known;
    }
    return known.tools();
  }

  ToolTable of(ListKind kind, Selection selection) {
    // Anybody can name a server, so only those that exist take up room.
    if (selection.server().filter(name -> !servers.containsKey(name)).isPresent()) {
      return build(kind, selection);
    }
    ToolTable usual =
        built.computeIfAbsent(
            new Key(kind, selection.withPrefix(false)), key -> build(kind, selection));
    return selection.behindPrefix() && kind == ListKind.TOOLS
        ? built.computeIfAbsent(new Key(kind, selection), key -> usual.behindPrefix())
        : usual;
  }

  /** The table that {@code standIn} makes to be listed in place of a selection's tools. */
  ToolTable inPlaceOf(Selection selection, UnaryOperator<ToolTable> standIn) {
    return standIns.computeIfAbsent(selection, key -> standIn.apply(of(ListKind.TOOLS, key)));
  }

  /** These tables, if they are still right. */
  Tables updated(
      Map<String, CataloguedServer.View> nextServers,
      Contributions nextPlugins,
      Permissions nextPermissions) {
    boolean sameTools = nextPlugins.tools().equals(plugins.tools());
    boolean sameServers =
        Maps.transformValues(nextServers, CataloguedServer.View::listed)
            .equals(Maps.transformValues(servers, CataloguedServer.View::listed));
    if (sameTools
        && sameServers
        && nextPlugins.prompts().equals(plugins.prompts())
        && nextPermissions.equals(permissions)) {
      return this;
    }
    return new Tables(
        statusTool,
        nextServers,
        nextPlugins,
        sameTools ? pluginTools : routesTo(nextPlugins.tools()),
        nextPermissions);
  }

  private ToolTable build(ListKind kind, Selection selection) {
    List<Route> routes = new ArrayList<>();
    if (kind == ListKind.TOOLS || !selection.isLimited()) {
      selection.servers(servers).forEach(server -> routes.addAll(server.routes(kind)));
      routes.addAll(selection.server().isEmpty() ? ofPlugins(kind) : List.of());
    }
    if (kind == ListKind.TOOLS && selection.isWholeProject()) {
      routes.add(statusTool);
    }
    Predicate<ToolId> hidden =
        id ->
            kind == ListKind.TOOLS
                ? permissions.denies(id.openCodeName()) || !selection.admits(id.openCodeName())
                : Reads.denial(permissions, kind, id).isPresent();
    // A URI stays as it is, since results and prompts link to it.
    return selection.server().isEmpty() && kind.key.equals("name")
        ? ToolTable.prefixed(routes, hidden)
        : ToolTable.plain(routes, hidden);
  }

  private List<Route> ofPlugins(ListKind kind) {
    return switch (kind) {
      case TOOLS -> pluginTools;
      case PROMPTS ->
          plugins.prompts().stream()
              .map(
                  prompt ->
                      new Route(
                          new ToolId(true, prompt.plugin(), prompt.name()),
                          prompt.definition(),
                          prompt.handler()))
              .toList();
      case RESOURCES, TEMPLATES -> List.of();
    };
  }

  private static List<Route> routesTo(List<PluginTool> tools) {
    return tools.stream()
        .flatMap(
            tool ->
                Route.ofPlugin(
                    tool.plugin(),
                    tool.definition(),
                    tool.handler(),
                    problem -> log.warn("Plugin \"{}\": {}", tool.plugin(), problem))
                    .stream())
        .toList();
  }
}
