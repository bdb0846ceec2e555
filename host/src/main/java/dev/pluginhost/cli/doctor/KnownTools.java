package dev.pluginhost.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.config.Spelling;
import dev.pluginhost.config.Wildcard;
import dev.pluginhost.project.catalogue.ToolId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** All that the pattern of a rule could be meant to match in one project. */
final class KnownTools {
  /** The tools and permissions of OpenCode 1.19 and 2.2, and those of the host. */
  private static final List<String> BUILT_IN =
      List.of(
          """
          apply_patch bash batch browser codesearch doom_loop edit execute external_directory glob
          grep host_status list lsp multiedit opencode_list_mcp_resources opencode_read_mcp_resource
          patch plan_enter plan_exit prompt question read shell skill subagent task todoread
          todowrite webfetch websearch workflow_tool_approval write"""
              .split("\\s"));

  private static final Pattern WILDCARD = Pattern.compile("[*?]");

  private final Environment.Os os;
  private final List<ToolId> tools = new ArrayList<>();
  private final Set<String> listedServers = new LinkedHashSet<>();
  private final Set<String> unlistedServers = new LinkedHashSet<>();

  /** {@code configured} may name servers that the host does not run. */
  KnownTools(JsonNode names, Collection<String> configured, Environment.Os os) {
    this.os = os;
    unlistedServers.addAll(configured);
    for (Map.Entry<String, JsonNode> server : names.path("servers").properties()) {
      (server.getValue().isArray() ? listedServers : unlistedServers).add(server.getKey());
      server.getValue().forEach(it -> tools.add(new ToolId(false, server.getKey(), it.asText())));
    }
    unlistedServers.removeAll(listedServers);
    for (Map.Entry<String, JsonNode> plugin : names.path("plugins").properties()) {
      plugin.getValue().forEach(it -> tools.add(new ToolId(true, plugin.getKey(), it.asText())));
    }
  }

  List<ToolId> matching(String pattern) {
    return tools.stream().filter(tool -> matches(pattern, tool.openCodeName())).toList();
  }

  /** Whether it matches something built in, or could match a tool that has not been listed. */
  boolean reachesFurther(String pattern) {
    String start = WILDCARD.split(pattern, -1)[0];
    return BUILT_IN.stream().anyMatch(name -> matches(pattern, name))
        || unlistedServers.stream()
            .map(ToolId::prefixOf)
            .anyMatch(
                prefix ->
                    start.startsWith(prefix)
                        || (!start.equals(pattern) && prefix.startsWith(start)));
  }

  /** The server whose tools begin as this pattern does. */
  Optional<String> serverOf(String pattern) {
    return listedServers.stream()
        .filter(server -> pattern.startsWith(ToolId.prefixOf(server)))
        .findFirst();
  }

  /** A pattern that does match, and of which this one looks like a slip. */
  Optional<String> meant(String pattern) {
    // Other agents write mcp__server__tool, server.tool or server/tool.
    String respelt =
        pattern.replaceFirst("^mcp(__|[.:/_])", "").replaceAll("__|[^A-Za-z0-9_*?-]", "_");
    Map<String, String> bySpelling = new LinkedHashMap<>();
    for (ToolId tool : tools) {
      bySpelling.put(plain(tool.name()), tool.openCodeName());
    }
    for (String server : listedServers) {
      String all = ToolId.prefixOf(server) + "*";
      bySpelling.put(plain(server), all);
      bySpelling.put(plain(all), all);
    }
    tools.forEach(tool -> bySpelling.put(plain(tool.openCodeName()), tool.openCodeName()));
    BUILT_IN.forEach(name -> bySpelling.put(name, name));
    return Stream.of(respelt, Ascii.toLowerCase(respelt))
        .filter(other -> !matching(other).isEmpty())
        .findFirst()
        .or(() -> Optional.ofNullable(bySpelling.get(plain(respelt))))
        .or(() -> Spelling.closest(respelt, bySpelling.values()))
        .filter(other -> !other.equals(pattern));
  }

  private boolean matches(String pattern, String name) {
    return Wildcard.matchesOn(os, pattern, name);
  }

  private static String plain(String name) {
    return Ascii.toLowerCase(name).replaceAll("[^a-z0-9*?]", "_");
  }
}
