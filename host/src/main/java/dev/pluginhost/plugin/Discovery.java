package dev.pluginhost.plugin;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.config.PluginConfig;
import dev.pluginhost.config.Policies;
import dev.pluginhost.config.Policy;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.slf4j.Logger;

/** Asks every loader, and makes one ordered list without repeats of what they found. */
final class Discovery {
  private static final Logger log = MaskedLogger.of(Discovery.class);
  private static final Comparator<PluginSource> ORDER =
      Comparator.comparingInt(PluginSource::rank)
          .thenComparing(source -> source.origin().location());

  private final Set<PluginLoader> loaders;
  private final Set<PluginKind> kinds;
  private final Map<PluginLoader, List<PluginSource>> lastFound = new HashMap<>();
  private final Set<PluginLoader> failing = new HashSet<>();
  private final Set<Origin> denied = new HashSet<>();

  Discovery(Set<PluginLoader> loaders, Set<PluginKind> kinds) {
    this.loaders = loaders;
    this.kinds = kinds;
  }

  synchronized List<PluginSource> find(PluginConfig config) {
    Map<Origin, PluginSource> unique = new HashMap<>();
    loaders.stream()
        .flatMap(loader -> ask(loader, config).stream())
        .filter(source -> kinds.contains(source.kind()))
        .sorted(ORDER)
        .forEachOrdered(source -> unique.put(withoutLinks(source.origin()), source));
    return unique.values().stream()
        .filter(source -> !isSwitchedOff(source, config) && !isDenied(source, config))
        .sorted(ORDER)
        .toList();
  }

  /** A loader that fails keeps its last answer, so that a hiccup never removes a guard. */
  private List<PluginSource> ask(PluginLoader loader, PluginConfig config) {
    try {
      lastFound.put(loader, loader.discover(config));
      failing.remove(loader);
    } catch (RuntimeException e) {
      if (failing.add(loader)) {
        log.warn("Could not look for the plugins of {}", config.directory(), e);
      }
    }
    return lastFound.getOrDefault(loader, List.of());
  }

  /** What is part of the program is beyond policies, as OpenCode's built-in plugins are. */
  private boolean isDenied(PluginSource source, PluginConfig config) {
    Origin origin = source.origin();
    Policies policies = new Policies(config.policies());
    Optional<Policy> denial =
        switch (origin.type()) {
          case LOCAL -> policies.denyingPlugin(origin.location());
          case PACKAGE ->
              policies.denyingPlugin(origin.location().replaceFirst("(?<=.)@[^@]*$", ""));
          case PROGRAM -> Optional.empty();
        };
    if (denial.isEmpty()) {
      denied.remove(origin);
    } else if (denied.add(origin)) {
      log.info("Plugin \"{}\" is denied by the policy at {}", source.id(), denial.get().origin());
    }
    return denial.isPresent();
  }

  private static Origin withoutLinks(Origin origin) {
    try {
      return origin.type() == Origin.Type.LOCAL
          ? Origin.local(Path.of(origin.location()).toRealPath())
          : origin;
    } catch (IOException | InvalidPathException loadingWillSayWhy) {
      return origin;
    }
  }

  /**
   * {@code -id} switches off what comes before it, so that a later entry can switch it on again.
   */
  private static boolean isSwitchedOff(PluginSource source, PluginConfig config) {
    return config.entries().stream()
        .filter(entry -> entry.spec().startsWith("-"))
        .filter(entry -> PluginSource.rankOf(config, entry) > source.rank())
        .anyMatch(entry -> matches(entry.spec().substring(1), source.id()));
  }

  private static boolean matches(String pattern, String id) {
    return id.matches(
        Splitter.on('*').splitToStream(pattern).map(Pattern::quote).collect(joining(".*")));
  }
}
