package dev.pluginhost.plugin.js.npm;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.base.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Installs, when a plugin first imports it, a package that the plugin does not have itself. */
public final class SuppliedPackages {
  private static final String MANIFEST = "supplied-packages.json";

  private final PackageCache cache;
  private final Dependencies declared;
  private final Duration limit;
  private final AtomicReference<@Nullable IOException> failedAhead = new AtomicReference<>();

  /**
   * @param declared what the {@code package.json} of the plugin's config folder asks for
   */
  public SuppliedPackages(PackageCache cache, Dependencies declared, Duration limit) {
    this.cache = cache;
    this.declared = declared;
    this.limit = limit;
  }

  public Set<String> declaredNames() {
    return declared.ranges().keySet();
  }

  /** The folder of the package, or nothing if nobody declares it. */
  public Optional<Path> find(String name) throws IOException, InterruptedException {
    if (declared.ranges().containsKey(name)) {
      IOException failure = failedAhead.getAndSet(null);
      if (failure != null) {
        throw failure;
      }
      return Optional.of(cache.modules(declared, limit).resolve(name));
    }
    for (Dependencies group : byHost()) {
      if (group.ranges().containsKey(name)) {
        return Optional.of(cache.modules(group, limit).resolve(name));
      }
    }
    // A dependency of a declared package, which a flat node_modules lets a plugin import.
    return cache.installed(declared).map(it -> it.resolve(name)).filter(Files::isDirectory);
  }

  /**
   * The folder of a declared package that the plugin seems to import. If the install fails, that
   * import gets the failure, and does not wait for a second one.
   */
  public Optional<Path> findAhead(String name) throws InterruptedException {
    try {
      return declaredNames().contains(name) ? find(name) : Optional.empty();
    } catch (IOException e) {
      failedAhead.set(e);
      return Optional.empty();
    }
  }

  /** The {@code node_modules} folders that {@link #find} has filled so far. */
  public List<Path> installed() throws IOException {
    return Stream.concat(Stream.of(declared), byHost().stream())
        .flatMap(group -> cache.installed(group).stream())
        .toList();
  }

  /**
   * What OpenCode gives its plugins and no Maven artefact holds. A group shares one copy of each.
   */
  private static List<Dependencies> byHost() throws IOException {
    List<Dependencies> groups = new ArrayList<>();
    try (InputStream in = requireNonNull(SuppliedPackages.class.getResourceAsStream(MANIFEST))) {
      for (JsonNode group : Json.parse(in.readAllBytes())) {
        Map<String, String> ranges = new TreeMap<>();
        group.forEachEntry((name, version) -> ranges.put(name, version.asText()));
        groups.add(new Dependencies(String.join(" and ", ranges.keySet()), ranges));
      }
    }
    return groups;
  }
}
