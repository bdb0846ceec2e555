package dev.pluginhost.cli.tools;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Sets;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.cli.client.Suggestions;
import dev.pluginhost.project.catalogue.ToolId;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A project's servers and plugins, so that a list can say which of them are not working. */
final class Owners {
  private static final Set<String> WORKING = Set.of("connected", "idle", "active");

  private final Set<String> names = new TreeSet<>();
  private final Map<String, String> troubles = new TreeMap<>();
  private final Map<String, String> switchedOff = new HashMap<>();

  static Owners of(HostClient project) throws IOException {
    Owners owners = new Owners();
    for (JsonNode server : project.get("/api/mcp").path("data")) {
      owners.add("server", server.path("name").asText(), server.path("status"));
    }
    for (JsonNode plugin : project.get("/api/plugin").path("data")) {
      owners.add("plugin", plugin.path("id").asText(), plugin.path("state"));
    }
    return owners;
  }

  private Owners() {}

  /** Whether {@code name} is this server or could be one of its items. No name stands for all. */
  static boolean mayOwn(String server, @Nullable String name) {
    return name == null || name.equals(server) || name.startsWith(ToolId.prefixOf(server));
  }

  /** Warns of each that is not working, since a list looks the same with or without it. */
  void warnOfAll(Shell shell) {
    troubles.values().forEach(trouble -> shell.note("warning: " + trouble));
  }

  /**
   * The part of {@code all} that {@code owner} offers.
   *
   * @param alternatives what else the name could have stood for
   * @param kinds those and the owners, in words
   */
  Catalogue select(Catalogue all, String owner, Collection<String> alternatives, String kinds) {
    Catalogue owned = all.ownedBy(owner);
    if (owned.items().isEmpty() && !names.contains(owner)) {
      throw new CommandException(
          CommandException.FAILED,
          "No %s is named \"%s\"%s"
              .formatted(
                  kinds, owner, hintFor(owner, Sets.union(names, Set.copyOf(alternatives)))));
    }
    return owned;
  }

  void warnOf(String owner, Shell shell) {
    troubleOf(owner).ifPresent(trouble -> shell.note("warning: " + trouble));
  }

  /** To append to the error for a name that is not listed: who might have had it, or what is. */
  String hintFor(String typed, Collection<String> listed) {
    return names.stream()
        .filter(owner -> typed.startsWith(ToolId.prefixOf(owner)))
        .flatMap(owner -> troubleOf(owner).stream())
        .findFirst()
        .map(trouble -> ", and " + trouble)
        .orElseGet(() -> Suggestions.forName(typed, listed));
  }

  private Optional<String> troubleOf(String owner) {
    return Optional.ofNullable(troubles.getOrDefault(owner, switchedOff.get(owner)));
  }

  private void add(String kind, String name, JsonNode state) {
    names.add(name);
    String status = state.path("status").asText();
    String subject = "the %s %s".formatted(kind, name);
    String cause = state.has("error") ? ": " + headline(state.path("error").asText()) : "";
    if (status.equals("disabled")) {
      switchedOff.put(name, subject + " is switched off");
    } else if (status.equals("needs_auth")) {
      troubles.put(name, subject + " needs a login" + cause);
    } else if (state.path("outdated").asBoolean()) {
      troubles.put(name, "the old version of " + subject + " is still serving" + cause);
    } else if (!WORKING.contains(status)) {
      troubles.put(name, subject + (status.equals("failed") ? " has " : " is ") + status + cause);
    }
  }

  private static String headline(String error) {
    return error.lines().findFirst().orElse("").replaceFirst("; its last output:$", "");
  }
}
