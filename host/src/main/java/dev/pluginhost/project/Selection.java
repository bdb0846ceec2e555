package dev.pluginhost.project;

import dev.pluginhost.config.Wildcard;
import dev.pluginhost.project.catalogue.CataloguedServer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The part of a project that one endpoint shows.
 *
 * @param server set for one server's own endpoint
 * @param toolPatterns set for a limited token, which gets the matching tools and nothing else
 * @param behindPrefix whether the agent puts the host's name before each tool's
 */
record Selection(
    Optional<String> server,
    boolean pluginsOnly,
    Optional<List<String>> toolPatterns,
    boolean behindPrefix) {
  static final Selection ALL = new Selection(Optional.empty(), false, Optional.empty(), false);
  static final Selection PLUGINS = new Selection(Optional.empty(), true, Optional.empty(), false);

  static Selection of(String server) {
    return new Selection(Optional.of(server), false, Optional.empty(), false);
  }

  Selection limitedTo(List<String> patterns) {
    return new Selection(server, pluginsOnly, Optional.of(List.copyOf(patterns)), behindPrefix);
  }

  Selection withPrefix(boolean behind) {
    return new Selection(server, pluginsOnly, toolPatterns, behind);
  }

  boolean isWholeProject() {
    return server.isEmpty() && !pluginsOnly;
  }

  boolean isLimited() {
    return toolPatterns.isPresent();
  }

  boolean admits(String toolName) {
    return toolPatterns
        .map(patterns -> patterns.stream().anyMatch(pattern -> Wildcard.matches(pattern, toolName)))
        .orElse(true);
  }

  List<CataloguedServer.View> servers(Map<String, CataloguedServer.View> all) {
    return pluginsOnly
        ? List.of()
        : server
            .map(name -> Stream.ofNullable(all.get(name)).toList())
            .orElseGet(() -> List.copyOf(all.values()));
  }

  /** An endpoint waits only for what it shows. */
  boolean isWorthListing(ProjectView view) {
    if (server.isEmpty()) {
      return view.settled() || (pluginsOnly && view.contributions().complete());
    }
    CataloguedServer.View own = view.servers().get(server.get());
    return view.overdue()
        || (own == null ? !view.contributions().loading() : !ProjectView.isStarting(own));
  }

  /** Names it in what a scope remembers. */
  String label() {
    return server.map(name -> "server " + name).orElse(pluginsOnly ? "plugins" : "all")
        + toolPatterns.map(patterns -> " " + patterns).orElse("")
        + (behindPrefix ? " behind a prefix" : "");
  }
}
