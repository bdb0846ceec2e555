package dev.pluginhost.config;

import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Secrets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A project's config as OpenCode would find it on this machine. */
public final class ConfigFiles implements ConfigSource {
  /**
   * Whom the config is read for.
   *
   * @param environment what {@code {env:}} and the places of the files follow
   * @param inherited what servers and plugins get without naming it
   * @param agent whose adopted servers count; with none, every agent's do
   */
  public record Reader(Environment environment, Environment inherited, Optional<String> agent) {}

  private final Reader reader;
  private final Environment environment;
  private final Secrets secrets;
  private final Path directory;
  private final ConfigSources places;
  private final List<Path> candidates;
  private final Optional<Withheld> withheld;
  private volatile List<Path> files;

  /** Without trust, nothing in or above {@code directory} is read. */
  public ConfigFiles(Environment environment, Secrets secrets, Path directory, boolean trusted) {
    this(new Reader(environment, environment, Optional.empty()), secrets, directory, trusted);
  }

  public ConfigFiles(Reader reader, Secrets secrets, Path directory, boolean trusted) {
    this.reader = reader;
    this.environment = reader.environment();
    this.secrets = secrets;
    this.directory = directory;
    places = new ConfigSources(environment, directory, trusted);
    withheld = trusted ? Optional.empty() : Optional.of(new Withheld(environment, directory));
    candidates =
        Streams.concat(
                places.files().stream(),
                withheld.stream().flatMap(skipped -> skipped.places().stream()),
                AdoptedServers.ofEveryAgent(environment).stream().map(AdoptedServers::file))
            .toList();
    files = candidates;
  }

  @Override
  public ProjectConfig load() throws ConfigException {
    places.checkVariables();
    Findings findings = new Findings();
    withheld.flatMap(Withheld::warning).ifPresent(findings.warnings::add);
    List<Layer> layers = new ArrayList<>();
    PolicyReader policies = new PolicyReader(findings);
    for (ConfigSources.Source source : places.all()) {
      Optional<Layer> layer = Layer.read(source, environment, directory, findings);
      if (layer.isPresent()) {
        layers.add(layer.get());
        policies.add(source, layer.get().document());
      }
    }
    Set<String> namedByOpenCode = Set.copyOf(findings.variables);
    List<Layer> lowest = new ArrayList<>();
    Map<String, Environment> inheritedBySource = new HashMap<>();
    for (AdoptedServers adopted : AdoptedServers.ofEveryAgent(environment)) {
      if (reader.agent().map(adopted.agent()::equals).orElse(true)
          && lowest.addAll(adopted.read(directory, findings))) {
        Sieve.of(adopted.agent())
            .map(sieve -> sieve.sift(reader.inherited()))
            .ifPresent(sifted -> inheritedBySource.put(adopted.file().toString(), sifted));
      }
    }
    for (Layer adopted : lowest) {
      policies.addLowest(adopted.document());
    }
    layers.addAll(0, lowest);
    files = Stream.concat(candidates.stream(), findings.files.stream()).toList();
    return new ProjectConfig(
        layers,
        policies.inOrder(places),
        places.pluginFolders(),
        lowest.isEmpty()
            ? reader.inherited()
            : inheritedWithout(Sets.difference(findings.variables, namedByOpenCode)),
        inheritedBySource,
        directory,
        secrets,
        findings);
  }

  /** Leaves out what the agent passes on only because its adopted servers name it. */
  private Environment inheritedWithout(Set<String> named) {
    return reader
        .agent()
        .flatMap(Sieve::of)
        .map(sieve -> sieve.withoutAskingFor(named, reader.inherited()))
        .orElse(reader.inherited());
  }

  @Override
  public Collection<Path> files() {
    return files;
  }
}
