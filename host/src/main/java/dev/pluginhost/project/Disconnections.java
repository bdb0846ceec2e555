package dev.pluginhost.project;

import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.BusyFiles;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.base.platform.VersionedFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;

/**
 * The servers of one scope that the user has disconnected, kept for the next host. One file each,
 * so that no host's write can lose another's. Confined to the scope's queue, but for {@link
 * #whyNotKept}.
 */
final class Disconnections {
  private static final Logger log = MaskedLogger.of(Disconnections.class);
  private static final int VERSION = 1;

  private final Path folder;
  private final ScopeKind kind;
  private final Path directory;
  private final Set<String> saved = new HashSet<>();
  private final Map<String, String> unsaved = new ConcurrentHashMap<>();

  Disconnections(Path stateFolder, ScopeKind kind, Path directory) {
    this.folder = stateFolder.resolve("disconnected");
    this.kind = kind;
    this.directory = directory;
  }

  /** Whether an earlier host left this server disconnected. */
  boolean recall(String server) {
    try {
      if (!Files.isDirectory(folder) || fileOf(server).read().isEmpty()) {
        return false;
      }
    } catch (IOException e) {
      log.warn("Cannot tell whether the server \"{}\" was disconnected: {}", server, Text.of(e));
      return false;
    }
    log.info("Server \"{}\" was disconnected by the user, and stays so", server);
    saved.add(server);
    return true;
  }

  void keep(String server, boolean addedByApi) {
    if (saved.contains(server) || unsaved.containsKey(server)) {
      return;
    }
    if (kind == ScopeKind.BRIDGE) {
      // The next OpenCode would lack the server, and nothing in it would say why.
      unsaved.put(server, "OpenCode's config decides which of its servers run");
    } else if (addedByApi) {
      unsaved.put(server, "its entry came by the admin API, and ends with this host");
    } else {
      save(server);
    }
  }

  void forget(String server) {
    unsaved.remove(server);
    try {
      if (saved.remove(server)) {
        BusyFiles.delete(fileOf(server).path());
      }
    } catch (IOException e) {
      log.warn("Server \"{}\" will be disconnected again after a restart: {}", server, Text.of(e));
    }
  }

  Optional<String> whyNotKept(String server) {
    return Optional.ofNullable(unsaved.get(server));
  }

  private void save(String server) {
    try {
      fileOf(server).write(Json.object().put("scope", kind.idOf(directory)).put("server", server));
      saved.add(server);
    } catch (IOException e) {
      String reason = "the host cannot write in %s: %s".formatted(folder, Text.of(e));
      log.warn("Server \"{}\" is disconnected only until a restart, since {}", server, reason);
      unsaved.put(server, reason);
    }
  }

  private VersionedFile fileOf(String server) {
    String key = Json.digest(Json.array().add(kind.idOf(directory)).add(server));
    return new VersionedFile(folder.resolve(key + ".json"), VERSION);
  }
}
