package dev.pluginhost.config;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.base.platform.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The config of a bridge scope. Its servers are those that a running OpenCode registered, and it
 * has no rules, since OpenCode applies them. The files still give what OpenCode drops or cannot
 * use: the {@code pluginHost} settings, and Java plugins with the policies on them.
 */
public final class BridgeConfig implements ConfigSource {
  private static final Origin OPENCODE = new Origin("OpenCode", 0);

  /**
   * What an OpenCode has said of itself.
   *
   * @param environment its variables and its project's directory
   * @param defaults settings that apply unless the user's files give them
   * @param servers its entries by name, with every substitution made
   */
  public record Registration(Environment environment, ObjectNode defaults, ObjectNode servers) {
    /** Leaves the entries out, since they may hold secrets. */
    @Override
    public String toString() {
      return "Registration[" + environment + "]";
    }
  }

  private final Supplier<Registration> registration;
  private final Secrets secrets;

  public BridgeConfig(Supplier<Registration> registration, Secrets secrets) {
    this.registration = registration;
    this.secrets = secrets;
  }

  @Override
  public ProjectConfig load() throws ConfigException {
    Registration current = registration.get();
    Environment environment = current.environment();
    Path directory = environment.directory();
    ConfigSources places = new ConfigSources(environment, directory, true);
    Findings findings = new Findings();
    // What is odd about the files' entries is no concern of a scope that does not use them.
    ServerEntries written = new ServerEntries(Map.of(), new Findings());
    List<Layer> layers = new ArrayList<>();
    PolicyReader policies = new PolicyReader(findings);
    layers.add(layer(Json.object().set("pluginHost", current.defaults()), directory));
    for (ConfigSources.Source source : places.all()) {
      try {
        Optional<Layer> file = Layer.read(source, environment, directory, findings);
        if (file.isPresent()) {
          ConfigValue document = file.get().document();
          policies.add(source, document);
          written.addAllIn(document);
          layers.add(
              new Layer(
                  document.without("mcp", "mcpServers", "tools", "permission", "permissions"),
                  file.get().base()));
        }
      } catch (ConfigException e) {
        findings.warnings.add(Text.of(e) + "; its \"pluginHost\" settings do not apply");
      }
    }
    ObjectNode servers = current.servers().deepCopy();
    written
        .byName()
        .forEach(
            (name, entry) -> {
              if (entry.has("pluginHost") && servers.get(name) instanceof ObjectNode registered) {
                registered.set("pluginHost", entry.get("pluginHost").json());
              }
            });
    layers.add(layer(Json.object().set("mcp", servers), directory));
    secrets.addAllIn(environment.variables());
    List<Policy> onPlugins =
        policies.inOrder(places).stream()
            .filter(policy -> policy.action() == Policy.Action.PLUGIN_USE)
            .toList();
    return new ProjectConfig(
        layers,
        onPlugins,
        places.pluginFolders(),
        environment,
        Map.of(),
        directory,
        secrets,
        findings);
  }

  @Override
  public Collection<Path> files() {
    Environment environment = registration.get().environment();
    return new ConfigSources(environment, environment.directory(), true).files();
  }

  private static Layer layer(ObjectNode document, Path directory) {
    return new Layer(ConfigValue.of(document, OPENCODE), directory);
  }
}
