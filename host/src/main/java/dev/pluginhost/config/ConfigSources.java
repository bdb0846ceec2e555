package dev.pluginhost.config;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.pluginhost.base.platform.Environment;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The places where OpenCode looks for a project's config, lowest precedence first. */
final class ConfigSources {
  /** One place. It need not exist. */
  sealed interface Source {
    record File(Path path) implements Source {}

    /** A macOS property list that device management installed. */
    record Preferences(Path path) implements Source {}

    /** JSON in a variable: the whole config, or the value of {@code key}. */
    record Variable(String name, Optional<String> key) implements Source {}
  }

  private final Environment environment;
  private final Path directory;
  private final boolean readsProject;

  ConfigSources(Environment environment, Path directory, boolean trusted) {
    this.environment = environment;
    this.directory = directory;
    readsProject =
        trusted
            && environment
                .get("OPENCODE_DISABLE_PROJECT_CONFIG")
                .filter(value -> value.equals("1") || Ascii.equalsIgnoreCase(value, "true"))
                .isEmpty();
  }

  /** A place that is reached twice counts once, at its higher precedence. */
  List<Source> all() {
    List<Source> sources = new ArrayList<>();
    sources.add(new Source.File(environment.openCodeConfig().resolve("config.json")));
    addFilesIn(environment.openCodeConfig(), sources);
    pathIn("OPENCODE_CONFIG").ifPresent(file -> sources.add(new Source.File(file)));
    fromRootDown().forEach(folder -> addFilesIn(folder, sources));
    foldersOverProjectFiles().forEach(folder -> addFilesIn(folder, sources));
    sources.add(new Source.Variable("OPENCODE_CONFIG_CONTENT", Optional.empty()));
    sources.addAll(managed());
    sources.add(new Source.Variable("OPENCODE_PERMISSION", Optional.of("permission")));
    return lastOfEach(sources);
  }

  /**
   * The order for policies, weakest first. It is the reverse of the usual one, so that a project
   * cannot lift what the user forbids, nor the user what an administrator forbids.
   */
  List<Source> byAuthority() {
    List<Source> sources = new ArrayList<>(Lists.reverse(all()));
    // To OpenCode 2 this is the global folder.
    pathIn("OPENCODE_CONFIG_DIR").ifPresent(folder -> addFilesIn(folder, sources));
    sources.addAll(managed());
    return lastOfEach(sources);
  }

  List<Path> files() {
    return all().stream().flatMap(source -> Layer.fileOf(source).stream()).toList();
  }

  List<Path> unmanagedFiles() {
    return all().stream()
        .filter(source -> !managed().contains(source))
        .flatMap(source -> Layer.fileOf(source).stream())
        .toList();
  }

  /** The folders that may hold plugins and tools. */
  List<Path> pluginFolders() {
    return Stream.concat(
            Stream.of(environment.openCodeConfig()), foldersOverProjectFiles().stream())
        .distinct()
        .toList();
  }

  private List<Path> foldersOverProjectFiles() {
    List<Path> folders = new ArrayList<>();
    folders.add(environment.home().resolve(".opencode"));
    fromRootDown().forEach(folder -> folders.add(folder.resolve(".opencode")));
    pathIn("OPENCODE_CONFIG_DIR").ifPresent(folders::add);
    return folders;
  }

  private List<Path> fromRootDown() {
    return readsProject
        ? Lists.reverse(Stream.iterate(directory, Objects::nonNull, Path::getParent).toList())
        : List.of();
  }

  private List<Source> managed() {
    List<Source> sources = new ArrayList<>();
    addFilesIn(managedFolder(), sources);
    if (environment.os() == Environment.Os.MAC) {
      ManagedPreferences.filesOf("ai.opencode.managed")
          .forEach(file -> sources.add(new Source.Preferences(file)));
    }
    return sources;
  }

  private Path managedFolder() {
    return pathIn("OPENCODE_TEST_MANAGED_CONFIG_DIR")
        .orElseGet(
            () ->
                switch (environment.os()) {
                  case LINUX -> Path.of("/etc/opencode");
                  case MAC -> Path.of("/Library/Application Support/opencode");
                  case WINDOWS ->
                      Path.of(environment.get("ProgramData").orElse("C:\\ProgramData"), "opencode");
                });
  }

  /** Refuses a variable that names no place, since that place may have held deny rules. */
  void checkVariables() throws ConfigException {
    for (String variable : List.of("OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR")) {
      if (environment.get(variable).isPresent() && pathIn(variable).isEmpty()) {
        throw new ConfigException(
            variable + " is not a path on this system. On Windows, set it without quotes");
      }
    }
  }

  private Optional<Path> pathIn(String variable) {
    try {
      return environment
          .get(variable)
          .map(path -> environment.resolve(environment.directory(), path));
    } catch (InvalidPathException loadingWillSaySo) {
      return Optional.empty();
    }
  }

  private static void addFilesIn(Path folder, List<Source> sources) {
    sources.add(new Source.File(folder.resolve("opencode.json")));
    sources.add(new Source.File(folder.resolve("opencode.jsonc")));
  }

  private static List<Source> lastOfEach(List<Source> sources) {
    return Lists.reverse(Lists.reverse(sources).stream().distinct().toList());
  }
}
