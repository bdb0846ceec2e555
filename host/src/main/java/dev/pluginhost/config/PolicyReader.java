package dev.pluginhost.config;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads {@code experimental.policies} and {@code policies}. */
final class PolicyReader {
  private static final Map<String, Policy.Action> ACTIONS =
      Map.of(
          "mcp.use", Policy.Action.MCP_USE,
          "plugin.use", Policy.Action.PLUGIN_USE,
          "tool.use", Policy.Action.TOOL_USE);
  private static final Set<String> OTHER_ACTIONS =
      Set.of("provider.use", "skill.use", "integration.use", "integration.connect");

  /** {@code integration.use} on {@code mcp:NAME} is {@code mcp.use} on {@code NAME}. */
  private static final Pattern INTEGRATION = Pattern.compile("(?s)(mcp|plugin):(.*)");

  private final Map<ConfigSources.Source, List<Policy>> bySource = new HashMap<>();
  private final List<Policy> lowest = new ArrayList<>();
  private final Findings findings;

  PolicyReader(Findings findings) {
    this.findings = findings;
  }

  void add(ConfigSources.Source source, ConfigValue document) throws ConfigException {
    bySource.put(source, policiesIn(document));
  }

  /** Adds policies that those of every source outrank. */
  void addLowest(ConfigValue document) throws ConfigException {
    lowest.addAll(policiesIn(document));
  }

  /** As with rules, a list whose shape cannot be understood is a fault of the file. */
  private List<Policy> policiesIn(ConfigValue document) throws ConfigException {
    List<Policy> policies = new ArrayList<>();
    for (ConfigValue list :
        List.of(document.get("experimental").get("policies"), document.get("policies"))) {
      if (list.isPresent() && !isWellFormed(list.json())) {
        throw new ConfigException(
            list.origin(), "\"policies\" must be an array of {action, resource, effect}");
      }
      list.json().forEach(item -> policy(item, list.origin()).ifPresent(policies::add));
    }
    return policies;
  }

  /** In the order in which they apply: the last that matches wins. */
  List<Policy> inOrder(ConfigSources places) {
    return Stream.concat(
            lowest.stream(),
            places.byAuthority().stream()
                .flatMap(source -> bySource.getOrDefault(source, List.of()).stream()))
        .toList();
  }

  private static boolean isWellFormed(JsonNode list) {
    return list.isArray()
        && list.valueStream()
            .allMatch(item -> item.path("action").isTextual() && item.path("resource").isTextual());
  }

  private Optional<Policy> policy(JsonNode item, Origin origin) {
    String name = item.path("action").asText();
    String resource = item.path("resource").asText();
    Matcher integration = INTEGRATION.matcher(resource);
    if (name.equals("integration.use") && integration.matches()) {
      name = integration.group(1) + ".use";
      resource = integration.group(2);
    }
    String subject = "the policy \"%s\" on \"%s\" ".formatted(name, resource);
    Policy.Action action = ACTIONS.get(name);
    if (action == null) {
      if (!OTHER_ACTIONS.contains(name)) {
        findings.warn(origin, subject + "is ignored; there is no such action");
      }
      return Optional.empty();
    }
    if (action == Policy.Action.TOOL_USE && resource.matches("[^:*?]*")) {
      findings.warn(origin, subject + "matches nothing; write \"" + resource + ":*\"");
    }
    String effect = item.path("effect").asText();
    if (!effect.equals("allow") && !effect.equals("deny")) {
      findings.warn(origin, subject + "is taken as \"deny\"; write \"allow\" or \"deny\"");
    }
    return Optional.of(new Policy(action, resource, !effect.equals("allow"), origin));
  }
}
