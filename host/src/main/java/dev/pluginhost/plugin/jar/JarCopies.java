package dev.pluginhost.plugin.jar;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.BusyFiles;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.PrivateFiles;
import dev.pluginhost.base.platform.VersionedFile;
import jakarta.inject.Inject;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.slf4j.Logger;

/**
 * The copies that jars are loaded from, since Windows locks an open jar and elsewhere overwriting
 * one corrupts what has been loaded from it. A copy's path follows from its content, so a server
 * that a plugin runs from its own jar has the same command every time.
 */
final class JarCopies {
  private static final Logger log = MaskedLogger.of(JarCopies.class);
  private static final String ORIGIN_FILE = "origin.json";
  private static final int FORMAT = 1;

  /** One version of one plugin, which is kept until it is released. */
  record Copy(List<Path> jars, Runnable release) {}

  private final Path root;
  private final Multiset<Path> inUse = HashMultiset.create();

  @Inject
  JarCopies(Environment environment) {
    root = environment.cache().resolve("plugin-jars");
  }

  Copy copy(Path plugin, List<Path> jars) throws IOException {
    Path home = root.resolve(shorten(Json.digest(TextNode.valueOf(plugin.toString()))));
    PrivateFiles.createDirectories(home);
    Path draft = home.resolve("draft-" + UUID.randomUUID());
    Runnable releaseDraft = hold(draft);
    try {
      Files.createDirectory(draft);
      Path folder = home.resolve(copyInto(draft, jars));
      Runnable release = hold(folder);
      try {
        List<Path> copies = publish(draft, folder, jars);
        noteOrigin(home, plugin);
        sweep(home);
        return new Copy(copies, release);
      } catch (IOException | RuntimeException e) {
        release.run();
        throw e;
      }
    } finally {
      delete(draft);
      releaseDraft.run();
    }
  }

  /** Returns the hash of the copies, which unlike the originals cannot change meanwhile. */
  private static String copyInto(Path draft, List<Path> jars) throws IOException {
    Hasher hasher = Hashing.sha256().newHasher();
    for (Path jar : jars) {
      if (!Files.isRegularFile(jar)) {
        throw new IOException(jar + " does not exist or is not a file");
      }
      Path copy = Files.copy(jar, draft.resolve(jar.getFileName()));
      hasher.putUnencodedChars(JavaPluginFiles.name(jar));
      hasher.putBytes(MoreFiles.asByteSource(copy).hash(Hashing.sha256()).asBytes());
    }
    return shorten(hasher.hash().toString());
  }

  /** A copy that is there already may be open, here or in another host, and is left alone. */
  private synchronized List<Path> publish(Path draft, Path folder, List<Path> jars)
      throws IOException {
    Files.createDirectories(folder);
    List<Path> copies = new ArrayList<>();
    for (Path jar : jars) {
      Path fresh = draft.resolve(jar.getFileName());
      Path copy = folder.resolve(jar.getFileName());
      if (!Files.exists(copy) || Files.mismatch(fresh, copy) >= 0) {
        BusyFiles.replace(fresh, copy);
      }
      copies.add(copy);
    }
    return copies;
  }

  private static void noteOrigin(Path home, Path plugin) throws IOException {
    if (!Files.exists(home.resolve(ORIGIN_FILE))) {
      originFile(home).write(Json.object().put("path", plugin.toString()));
    }
  }

  /** Deletes this plugin's other versions, and all versions of plugins that are gone. */
  private synchronized void sweep(Path current) {
    for (Path home : JavaPluginFiles.list(root)) {
      if (home.equals(current)) {
        JavaPluginFiles.list(home).stream()
            .filter(folder -> Files.isDirectory(folder) && !inUse.contains(folder))
            .filter(JarCopies::isOld)
            .forEach(JarCopies::delete);
      } else if (isOrphan(home) && inUse.stream().noneMatch(folder -> folder.startsWith(home))) {
        delete(home);
      }
    }
  }

  /** A young folder may be one that another host is filling or has yet to open. */
  private static boolean isOld(Path folder) {
    Instant modified = Instant.ofEpochMilli(folder.toFile().lastModified());
    return modified.isBefore(Instant.now().minus(Duration.ofMinutes(10)));
  }

  private static boolean isOrphan(Path home) {
    try {
      return originFile(home)
          .read()
          .filter(origin -> !new File(origin.path("path").asText()).exists())
          .isPresent();
    } catch (IOException damagedOrNewer) {
      return false;
    }
  }

  private static VersionedFile originFile(Path home) {
    return new VersionedFile(home.resolve(ORIGIN_FILE), FORMAT);
  }

  private synchronized Runnable hold(Path folder) {
    inUse.add(folder);
    return () -> release(folder);
  }

  private synchronized void release(Path folder) {
    inUse.remove(folder);
  }

  private static void delete(Path folder) {
    try {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException lockedOrGone) {
      log.debug("Could not delete {}", folder, lockedOrGone);
    }
  }

  private static String shorten(String hash) {
    return hash.substring(0, 24);
  }
}
