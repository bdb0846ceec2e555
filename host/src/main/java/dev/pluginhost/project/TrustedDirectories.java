package dev.pluginhost.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.Hashing;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.BusyFiles;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.RealPaths;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.base.platform.VersionedFile;
import dev.pluginhost.config.Withheld;
import jakarta.inject.Inject;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;

/**
 * The directories whose config and plugins the user lets agents open unasked. One file each, so
 * that no write can lose another.
 */
public final class TrustedDirectories {
  private static final Logger log = MaskedLogger.of(TrustedDirectories.class);
  private static final int VERSION = 1;

  private final Environment environment;
  private final Path folder;

  @Inject
  public TrustedDirectories(Environment environment) {
    this.environment = environment;
    folder = environment.data().resolve("trusted");
  }

  public void add(Path directory) throws IOException {
    Path real = directory.toRealPath();
    files(real).get(0).write(Json.object().put("directory", real.toString()));
  }

  /** Returns whether the directory was trusted. It need not exist any more. */
  public boolean remove(Path directory) throws IOException {
    boolean removed = false;
    for (VersionedFile file : files(RealPaths.asFarAsPresent(directory))) {
      removed |= BusyFiles.delete(file.path());
    }
    return removed;
  }

  /** The directory that this one has its trust from: itself, or the nearest above it. */
  public Optional<Path> sourceOfTrust(Path directory) throws IOException {
    return nearestTrusted(RealPaths.asFarAsPresent(directory));
  }

  /** Those that exist, as far as their records can be read. */
  public List<Path> all() {
    List<Path> directories = new ArrayList<>();
    for (File file : requireNonNullElse(folder.toFile().listFiles(), new File[0])) {
      try {
        new VersionedFile(file.toPath(), VERSION)
            .read()
            .map(saved -> Path.of(saved.path("directory").asText()))
            .filter(directory -> Files.isDirectory(directory) && isListed(directory))
            .ifPresent(directories::add);
      } catch (IOException | InvalidPathException e) {
        log.debug("{} trusts nothing: {}", file, Text.of(e));
      }
    }
    return directories;
  }

  /** Says what an agent in this directory goes without for lack of trust, if anything. */
  public Optional<String> warningFor(Path realDirectory) {
    return covers(realDirectory)
        ? Optional.empty()
        : new Withheld(environment, realDirectory).warning();
  }

  /** Its time of change moves whenever trust is given or taken back. */
  Path folder() {
    return folder;
  }

  /** Trust in a directory extends to those inside it. */
  boolean covers(Path realDirectory) {
    return nearestTrusted(realDirectory).isPresent();
  }

  private Optional<Path> nearestTrusted(Path realDirectory) {
    return Stream.iterate(realDirectory, Objects::nonNull, Path::getParent)
        .filter(this::isListed)
        .findFirst();
  }

  private boolean isListed(Path directory) {
    try {
      for (VersionedFile file : files(directory)) {
        if (file.read().isPresent()) {
          return true;
        }
      }
      return false;
    } catch (IOException e) {
      log.warn("{} is not trusted: {}", directory, Text.of(e));
      return false;
    }
  }

  /**
   * The file to write, and then any other that counts. A real path on Windows still has a share's
   * name in the case in which it was typed, and a folder may be renamed by case alone.
   */
  private List<VersionedFile> files(Path directory) {
    String spelt = directory.toString();
    String key = environment.os() == Environment.Os.WINDOWS ? upperCase(spelt) : spelt;
    return Stream.of(key, spelt)
        .distinct()
        .map(name -> folder.resolve(Hashing.sha256().hashString(name, UTF_8) + ".json"))
        .map(file -> new VersionedFile(file, VERSION))
        .toList();
  }

  /** Letter by letter, as Windows does: "ß" is not "ss". */
  private static String upperCase(String path) {
    char[] letters = path.toCharArray();
    for (int i = 0; i < letters.length; i++) {
      letters[i] = Character.toUpperCase(letters[i]);
    }
    return new String(letters);
  }
}
