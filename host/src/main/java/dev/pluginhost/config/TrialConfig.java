package dev.pluginhost.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Secrets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One plugin under the user's global settings, rules and policies, and without their servers and
 * other plugins.
 *
 * @param entry an item of {@code plugin}
 */
public record TrialConfig(Environment environment, Secrets secrets, JsonNode entry)
    implements ConfigSource {
  @Override
  public ProjectConfig load() throws ConfigException {
    Path directory = environment.directory();
    ConfigSources places = new ConfigSources(environment, directory, false);
    places.checkVariables();
    Findings findings = new Findings();
    PolicyReader policies = new PolicyReader(findings);
    List<Layer> layers = new ArrayList<>();
    for (ConfigSources.Source source : places.all()) {
      Optional<Layer> layer = Layer.read(source, environment, directory, findings);
      if (layer.isPresent()) {
        ConfigValue document = layer.get().document();
        policies.add(source, document);
        layers.add(
            new Layer(
                document.without("mcp", "mcpServers", "plugin", "plugins"), layer.get().base()));
      }
    }
    JsonNode own = Json.object().set("plugin", Json.array().add(entry));
    layers.add(new Layer(ConfigValue.of(own, new Origin("the command line", 0)), directory));
    return new ProjectConfig(
        layers,
        policies.inOrder(places),
        List.of(),
        environment,
        Map.of(),
        directory,
        secrets,
        findings);
  }

  @Override
  public Collection<Path> files() {
    return List.of();
  }
}
