package dev.pluginhost.plugin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.hash.Hashing;
import dev.pluginhost.api.PluginStorage;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.base.platform.VersionedFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * A plugin's storage, as one file for each key. So projects and hosts that share it need no lock,
 * and a damaged file costs one value.
 */
record FileStorage(Path folder) implements PluginStorage {
  private static final Logger log = MaskedLogger.of(FileStorage.class);
  private static final int FORMAT = 1;

  /**
   * The storage belongs to the plugin's id and the folder that the plugin is in. It outlasts an
   * upgrade, and two projects' plugins of one name stay apart.
   */
  static FileStorage of(PluginSource source, Environment environment) {
    Origin origin = source.origin();
    String home =
        origin.type() == Origin.Type.LOCAL
            ? new File(origin.location()).getParent()
            : origin.type().name();
    String readable = Ascii.truncate(source.id().replaceAll("[^A-Za-z0-9_-]", "_"), 40, "");
    String unique = Json.digest(Json.array().add(home).add(source.id())).substring(0, 16);
    return new FileStorage(
        environment.data().resolve("plugin-storage").resolve(readable + "-" + unique));
  }

  @Override
  public Optional<Object> get(String key) throws IOException {
    return file(key).read().map(entry -> PlainJson.toMap(entry).get("value"));
  }

  @Override
  public boolean contains(String key) {
    return Files.exists(file(key).path());
  }

  @Override
  public void set(String key, @Nullable Object value) throws IOException {
    // Wrapped before it is converted, so that what is too deep to read back is refused now.
    ObjectNode entry = PlainJson.object(Collections.singletonMap("value", value)).put("key", key);
    VersionedFile file = file(key);
    // This throws if the file is damaged or from a newer release, which is then left as it is.
    file.read();
    file.write(entry);
  }

  @Override
  public void remove(String key) throws IOException {
    Files.deleteIfExists(file(key).path());
  }

  @Override
  public List<String> keys(String prefix) throws IOException {
    List<String> keys = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.json")) {
      for (Path file : files) {
        try {
          new VersionedFile(file, FORMAT)
              .read()
              .ifPresent(entry -> keys.add(entry.path("key").asText()));
        } catch (IOException e) {
          log.warn("A stored value is left out of a listing: {}", Text.of(e));
        }
      }
    } catch (NoSuchFileException nothingStoredYet) {
      return List.of();
    }
    return keys.stream().filter(key -> key.startsWith(prefix)).sorted().toList();
  }

  private VersionedFile file(String key) {
    String name = Hashing.sha256().hashUnencodedChars(key).toString().substring(0, 32);
    return new VersionedFile(folder.resolve(name + ".json"), FORMAT);
  }
}
