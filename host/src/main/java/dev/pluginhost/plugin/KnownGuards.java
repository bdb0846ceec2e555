package dev.pluginhost.plugin;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.BusyFiles;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.PrivateFiles;
import dev.pluginhost.base.platform.VersionedFile;
import dev.pluginhost.base.platform.WriteFailures;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;

/**
 * Remembers for all projects which plugins have a before-hook, so that one which cannot load is
 * missed. Each has files of its own, since several hosts may write, and that such a file exists is
 * what counts. They are state. The cache holds those that the first release wrote, and those for
 * which the state had no room. The methods block.
 */
final class KnownGuards {
  private static final Logger log = MaskedLogger.of(KnownGuards.class);
  private static final int FORMAT = 1;
  private static final String FOLDER = "plugin-guards";
  private static final SavedPlugin UNREADABLE = SavedPlugin.guard("", List.of());

  private final Path state;
  private final Path cache;

  KnownGuards(Environment environment) {
    state = environment.state();
    cache = environment.cache();
  }

  /** Copies every record in the cache to the state, also those of projects that are not open. */
  void migrate() {
    if (!Files.isDirectory(cache.resolve(FOLDER))) {
      return;
    }
    try (DirectoryStream<Path> records =
        Files.newDirectoryStream(cache.resolve(FOLDER), "*.json")) {
      for (Path record : records) {
        copyToState(record);
      }
    } catch (IOException | DirectoryIteratorException e) {
      log.debug("The guards that the cache knows stay there", e);
    }
  }

  Optional<SavedPlugin> find(PluginSource source) {
    return files(source).flatMap(file -> read(file).stream()).findFirst();
  }

  /** For a version that has loaded. One that guards some projects and not others stays known. */
  void note(PluginSource source, SavedPlugin loaded) {
    if (loaded.guards()) {
      names(source).forEach(name -> write(name, loaded));
    } else {
      files(source)
          .filter(file -> read(file).filter(it -> !it.isVersion(loaded.fingerprint())).isPresent())
          .forEach(KnownGuards::delete);
    }
  }

  /** For a version that a project's cached list remembers, which may be an old one. */
  void noteUnlessKnown(PluginSource source, SavedPlugin listed) {
    if (listed.guards() && find(source).isEmpty()) {
      note(source, listed);
    }
  }

  private void copyToState(Path record) {
    Path copy = state.resolve(FOLDER).resolve(record.getFileName());
    try {
      if (!Files.exists(copy)) {
        PrivateFiles.createIfAbsent(copy, Files.readAllBytes(record));
      }
    } catch (IOException e) {
      WriteFailures.report(state, e);
    }
  }

  private static Optional<SavedPlugin> read(VersionedFile file) {
    try {
      return file.read()
          .map(SavedPlugin::fromJson)
          .map(record -> SavedPlugin.guard(record.fingerprint(), record.parts()));
    } catch (IOException e) {
      log.debug("Cannot read {}", file.path(), e);
      boolean mayExist =
          e instanceof AccessDeniedException
              || Files.exists(file.path(), LinkOption.NOFOLLOW_LINKS);
      return mayExist ? Optional.of(UNREADABLE) : Optional.empty();
    }
  }

  private void write(String name, SavedPlugin guard) {
    SavedPlugin record = SavedPlugin.guard(guard.fingerprint(), guard.parts());
    for (Path root : List.of(state, cache)) {
      VersionedFile file = file(root, name);
      try {
        if (!read(file).equals(Optional.of(record))) {
          file.write(record.toJson());
        }
        return;
      } catch (IOException e) {
        WriteFailures.report(root, e);
      }
    }
  }

  private static void delete(VersionedFile file) {
    try {
      BusyFiles.delete(file.path());
    } catch (IOException e) {
      log.warn(
          "A plugin that has given up its before-hook stays known as a guard: {}", e.toString());
    }
  }

  private Stream<VersionedFile> files(PluginSource source) {
    return names(source).flatMap(name -> Stream.of(file(state, name), file(cache, name)));
  }

  /** An upgrade may have another location, so a guard is also known by its id and its folder. */
  private static Stream<String> names(PluginSource source) {
    Origin origin = source.origin();
    String place =
        origin.type() == Origin.Type.LOCAL
            ? String.valueOf(Path.of(origin.location()).getParent())
            : origin.type().name();
    return Stream.of(
            TextNode.valueOf(origin.location()),
            Json.array().add(place).add(source.kind().name()).add(source.id()))
        .map(key -> Json.digest(key).substring(0, 32) + ".json");
  }

  private static VersionedFile file(Path root, String name) {
    return new VersionedFile(root.resolve(FOLDER).resolve(name), FORMAT);
  }
}
