package dev.pluginhost.config;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.pluginhost.base.platform.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The config files and plugin folders that are passed over while a directory is not trusted. */
public final class Withheld {
  private final Path directory;
  private final Set<Path> read;
  private final List<Path> places;

  public Withheld(Environment environment, Path directory) {
    this.directory = directory;
    read = placesOf(new ConfigSources(environment, directory, false));
    places =
        List.copyOf(
            Sets.difference(placesOf(new ConfigSources(environment, directory, true)), read));
  }

  /** What to tell the user, unless none of them exists. */
  public Optional<String> warning() {
    List<String> skipped = present().stream().map(Path::toString).toList();
    return skipped.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "%s is not trusted, so agents other than OpenCode get no servers, rules or plugins from %s. The user can allow them with \"plugin-host trust\" there"
                .formatted(directory, String.join(", ", skipped)));
  }

  /** Those that exist: what the directory adds to the global config. */
  public List<Path> present() {
    return places.stream().filter(Files::exists).filter(place -> !isReadAnyway(place)).toList();
  }

  /** They need not exist. */
  List<Path> places() {
    return places;
  }

  /** The home folder may be spelled through a link, or on macOS in another case. */
  private boolean isReadAnyway(Path place) {
    return read.stream().anyMatch(other -> isSameFile(place, other));
  }

  private static boolean isSameFile(Path one, Path other) {
    try {
      return Files.isSameFile(one, other);
    } catch (IOException absent) {
      return false;
    }
  }

  private static Set<Path> placesOf(ConfigSources sources) {
    return ImmutableSet.<Path>builder()
        .addAll(sources.files())
        .addAll(sources.pluginFolders())
        .build();
  }
}
