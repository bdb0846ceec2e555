package dev.pluginhost.config;

import com.google.common.collect.Streams;
import dev.pluginhost.base.platform.Environment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The config files that a person's command may write: never those of an administrator. */
public record EditableFiles(Environment environment, Path directory) {
  private static final String NEW_FILE = "opencode.json";

  /** Those that exist and apply in every directory, lowest precedence first. */
  public List<Path> global() {
    return new ConfigSources(environment, directory, false)
        .unmanagedFiles().stream().filter(Files::isRegularFile).toList();
  }

  /** Those that exist and that the directory adds, lowest precedence first. */
  public List<Path> ofProject() {
    return new Withheld(environment, directory)
        .present().stream().filter(Files::isRegularFile).toList();
  }

  /** Where a new global entry goes. It need not exist. */
  public Path newGlobal() {
    Path folder = environment.openCodeConfig();
    return Streams.findLast(global().stream().filter(file -> folder.equals(file.getParent())))
        .orElse(folder.resolve(NEW_FILE));
  }

  /** Where a project's new entry goes. A file above its repository is other projects' too. */
  public Path newInRepository() {
    return newWithin(
        Stream.iterate(directory, Objects::nonNull, Path::getParent)
            .filter(folder -> Files.exists(folder.resolve(".git")))
            .findFirst()
            .orElse(directory));
  }

  /** The same for a user who has named this very directory. */
  public Path newInDirectory() {
    return newWithin(directory);
  }

  private Path newWithin(Path root) {
    return Streams.findLast(ofProject().stream().filter(file -> file.startsWith(root)))
        .orElse(directory.resolve(NEW_FILE));
  }

  /** The folders whose {@code plugins} are loaded without an entry. */
  public List<Path> pluginFolders() {
    return new ConfigSources(environment, directory, true).pluginFolders();
  }
}
