package dev.pluginhost.config;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.base.platform.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A project's config, merged from all its sources. */
public final class ProjectConfig {
  /**
   * Server entries that come from outside the files.
   *
   * @param source names where from, in errors
   * @param entries by name, each complete or partial
   * @param byUser whether they outrank the files, as a plugin's do not outrank a user's override
   */
  public record Addition(String source, ObjectNode entries, boolean byUser) {}

  /** Every server of a project, in order of name, and what is odd about their entries. */
  public record Servers(List<ServerConfig> all, Set<String> warnings) {}

  private final Environment environment;

  /** What a program inherits in its place, by the {@link Origin#source} of its command. */
  private final Map<String, Environment> inheritedBySource;

  private final Path directory;
  private final Secrets secrets;
  private final ConfigValue document;
  private final Settings settings;
  private final Rules rules;
  private final List<Policy> policies;
  private final PluginConfig plugins;
  private final Set<String> warnings;
  private final Set<String> variables;

  ProjectConfig(
      List<Layer> layers,
      List<Policy> policies,
      List<Path> pluginFolders,
      Environment environment,
      Map<String, Environment> inheritedBySource,
      Path directory,
      Secrets secrets,
      Findings findings)
      throws ConfigException {
    this.environment = environment;
    this.inheritedBySource = inheritedBySource;
    this.directory = directory;
    this.secrets = secrets;
    this.policies = policies;
    ConfigValue merged = ConfigValue.of(Json.object(), new Origin("defaults", 0));
    ServerEntries entries = new ServerEntries(Map.of(), findings);
    for (Layer layer : layers) {
      merged = merged.overlaidWith(layer.document().without("mcp", "mcpServers"));
      entries.addAllIn(layer.document());
    }
    settings = settings(merged, layers, findings);
    document =
        joinLists(merged, layers)
            .with("mcp", ConfigValue.object(entries.byName(), merged.origin()));
    rules = RuleReader.read(layers, findings);
    plugins =
        new PluginConfig(
            directory,
            pluginFolders,
            PluginEntryReader.read(layers, findings),
            policies,
            (ObjectNode) document.json(),
            settings,
            Optional.of(environment));
    variables = findings.variables;
    warnings = findings.warnings;
    findings.secrets.forEach(secrets::add);
    Secrets.in(document.json()).forEach(secrets::add);
  }

  public Settings settings() {
    return settings;
  }

  public Environment.Os os() {
    return environment.os();
  }

  public Rules rules() {
    return rules;
  }

  /** In the order in which they apply: the last that matches wins. */
  public List<Policy> policies() {
    return policies;
  }

  public PluginConfig plugins() {
    return plugins;
  }

  public Set<String> warnings() {
    return Collections.unmodifiableSet(warnings);
  }

  /** The variables that servers, plugins, rules and settings name with {@code {env:}}. */
  public Set<String> namedVariables() {
    return Collections.unmodifiableSet(variables);
  }

  public Servers servers(List<Addition> additions) {
    Findings findings = new Findings();
    List<ServerConfig> servers = new ArrayList<>();
    entries(additions, findings)
        .forEach(
            (name, entry) ->
                servers.add(
                    new ServerEntryReader(name, entry, inheritedBy(entry), directory, findings)
                        .read(settings)));
    findings.secrets.forEach(secrets::add);
    return new Servers(List.copyOf(servers), findings.warnings);
  }

  /** Every value that applies, as {@code {key, value, origin}}, with secrets masked. */
  public ArrayNode report(List<Addition> additions) {
    return ConfigReport.of(
        document.with(
            "mcp", ConfigValue.object(entries(additions, new Findings()), document.origin())),
        secrets);
  }

  private Environment inheritedBy(ConfigValue entry) {
    return entry.has("command")
        ? inheritedBySource.getOrDefault(entry.get("command").origin().source(), environment)
        : environment;
  }

  private Map<String, ConfigValue> entries(List<Addition> additions, Findings findings) {
    ServerEntries entries = new ServerEntries(document.get("mcp").fields(), findings);
    for (Addition addition : additions) {
      ConfigValue.of(addition.entries(), new Origin(addition.source(), 0))
          .fields()
          .forEach(addition.byUser() ? entries::add : entries::addUnderUsersOverride);
    }
    return entries.byName();
  }

  private static Settings settings(ConfigValue merged, List<Layer> layers, Findings findings) {
    Settings settings =
        SettingsReader.read(merged.get("pluginHost"), Settings.DEFAULTS, false, findings);
    // OpenCode 1 applies this one to calls only.
    ConfigValue forCalls = merged.get("experimental").get("mcp_timeout");
    List<ConfigValue> timeouts =
        new ArrayList<>(
            List.of(ConfigValue.object(Map.of("execution", forCalls), forCalls.origin())));
    layers.forEach(layer -> timeouts.add(ServerEntries.sharedTimeouts(layer.document())));
    for (ConfigValue timeout : timeouts) {
      try {
        settings = ServerEntryReader.withTimeouts(settings, timeout, "", findings);
      } catch (ConfigException e) {
        findings.warnings.add(Text.of(e) + ", and is ignored");
      }
    }
    return settings;
  }

  /** Most later arrays replace earlier ones, but these add up. */
  private static ConfigValue joinLists(ConfigValue merged, List<Layer> layers) {
    List<ConfigValue> documents = Lists.transform(layers, Layer::document);
    ConfigValue joined = merged;
    for (String key : List.of("plugin", "plugins", "permissions", "policies")) {
      joined = joinList(joined, key, documents);
    }
    ConfigValue experimental = joined.get("experimental");
    return experimental.json().isObject()
        ? joined.with(
            "experimental",
            joinList(
                experimental,
                "policies",
                Lists.transform(documents, each -> each.get("experimental"))))
        : joined;
  }

  private static ConfigValue joinList(ConfigValue merged, String key, List<ConfigValue> parts) {
    List<ConfigValue> lists =
        parts.stream().map(part -> part.get(key)).filter(list -> list.json().isArray()).toList();
    if (lists.size() <= 1) {
      return merged;
    }
    ArrayNode items = Json.array();
    lists.forEach(list -> list.json().forEach(items::add));
    Origin all =
        new Origin(lists.stream().map(list -> list.origin().toString()).collect(joining(", ")), 0);
    return merged.with(key, ConfigValue.of(items, all));
  }
}
