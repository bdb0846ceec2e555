package dev.pluginhost.plugin.js.npm;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.google.common.io.MoreFiles;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.PrivateFiles;
import dev.pluginhost.base.platform.VersionedFile;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;

/**
 * Installed packages. Each set of dependencies has a slot, each install a new folder in it, and a
 * pointer names a folder only once it is complete. So a failed install changes nothing, and an
 * update takes no files from a plugin that is running.
 */
public final class PackageCache {
  private static final Logger log = MaskedLogger.of(PackageCache.class);
  private static final int FORMAT = 1;
  private static final Duration LOCK_POLL = Duration.ofMillis(100);

  private final Environment environment;
  private final PackageManager manager;

  /**
   * Closing any channel to a file may drop the whole process's lock on it, so threads queue here.
   */
  private final Map<Path, Semaphore> turns = new ConcurrentHashMap<>();

  @Inject
  PackageCache(Environment environment, PackageManager manager) {
    this.environment = environment;
    this.manager = manager;
  }

  /** The folder of a package: ours, else OpenCode's, else newly installed. */
  public Path locate(NpmSpec spec, Duration limit) throws IOException, InterruptedException {
    Optional<Path> present =
        installed(spec.asDependencies())
            .map(modules -> modules.resolve(spec.name()))
            .or(() -> OpenCodeCache.find(environment.openCodeCache(), spec));
    return present.isPresent()
        ? present.get()
        : modules(spec.asDependencies(), limit).resolve(spec.name());
  }

  /** The {@code node_modules} that holds {@code what}, which is installed if need be. */
  public Path modules(Dependencies what, Duration limit) throws IOException, InterruptedException {
    Optional<Path> present = installed(what);
    return present.isPresent() ? present.get() : install(what, limit, false);
  }

  /** Installs the newest versions that the ranges allow. */
  public void update(Dependencies what, Duration limit) throws IOException, InterruptedException {
    Path modules = install(what, limit, true);
    new VersionedFile(updateStamp(what), FORMAT)
        .write(Json.object().put("modules", modules.toString()));
  }

  /** The installed version of each package, by name; none if they are not installed. */
  public Map<String, String> versions(Dependencies what) throws IOException {
    Map<String, String> versions = new TreeMap<>();
    Optional<Path> modules = installed(what);
    if (modules.isPresent()) {
      for (String name : what.ranges().keySet()) {
        byte[] manifest = Files.readAllBytes(modules.get().resolve(name).resolve("package.json"));
        versions.put(name, Json.parse(manifest).path("version").asText());
      }
    }
    return versions;
  }

  /** Whether this host is installing {@code what} now. */
  public boolean isInstalling(Dependencies what) {
    Semaphore turn = turns.get(slot(what));
    return turn != null && turn.availablePermits() == 0;
  }

  /** A file that changes with each update, and not with the first install. */
  public Path updateStamp(Dependencies what) {
    return slot(what).resolve("updated.json");
  }

  public Optional<Path> installed(Dependencies what) {
    try {
      return pointer(what)
          .read()
          .map(it -> slot(what).resolve(it.path("folder").asText()).resolve("node_modules"))
          // Some plugins update themselves by deleting their own folder.
          .filter(modules -> holdsAll(modules, what));
    } catch (IOException e) {
      log.warn("Installing {} again: {}", what, e.getMessage());
      return Optional.empty();
    }
  }

  private Path install(Dependencies what, Duration limit, boolean again)
      throws IOException, InterruptedException {
    Path slot = PrivateFiles.createDirectories(slot(what));
    Semaphore turn = turns.computeIfAbsent(slot, unused -> new Semaphore(1));
    turn.acquire();
    try (FileChannel lockFile =
            FileChannel.open(
                slot.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        FileLock unused = lock(lockFile, what, limit)) {
      Optional<Path> previous = installed(what);
      if (previous.isPresent() && !again) {
        return previous.get();
      }
      removeAllBut(slot, previous);
      return fill(what, Files.createTempDirectory(slot, ""), limit);
    } finally {
      turn.release();
    }
  }

  private Path fill(Dependencies what, Path folder, Duration limit)
      throws IOException, InterruptedException {
    try {
      Files.write(folder.resolve("package.json"), Json.bytes(what.manifest()));
      manager.install(what, folder, limit);
      Path modules = folder.resolve("node_modules");
      if (!holdsAll(modules, what)) {
        throw new IOException("Cannot install " + what + ": the installer left it out");
      }
      pointer(what).write(Json.object().put("folder", String.valueOf(folder.getFileName())));
      return modules;
    } catch (IOException | InterruptedException e) {
      remove(folder);
      throw e;
    }
  }

  private static FileLock lock(FileChannel file, Dependencies what, Duration limit)
      throws IOException, InterruptedException {
    for (long polls = limit.dividedBy(LOCK_POLL); polls >= 0; polls--) {
      try {
        FileLock lock = file.tryLock();
        if (lock != null) {
          return lock;
        }
      } catch (OverlappingFileLockException heldByAnotherHostInThisJvm) {
        // As good as held by another process.
      }
      Thread.sleep(LOCK_POLL.toMillis());
    }
    throw new IOException("Cannot install " + what + ": another process is still installing it");
  }

  private static boolean holdsAll(Path modules, Dependencies what) {
    return what.ranges().keySet().stream()
        .allMatch(name -> Files.isRegularFile(modules.resolve(name).resolve("package.json")));
  }

  /** Removes older versions, and what an install that was killed has left. */
  private static void removeAllBut(Path slot, Optional<Path> modules) throws IOException {
    for (Path entry : MoreFiles.listFiles(slot)) {
      if (Files.isDirectory(entry) && modules.filter(it -> it.startsWith(entry)).isEmpty()) {
        remove(entry);
      }
    }
  }

  private static void remove(Path folder) {
    try {
      removeTree(folder);
    } catch (IOException e) {
      log.debug("{} stays until the next install", folder, e);
    }
  }

  /**
   * On Windows npm installs a local package as a junction to the user's own folder. Java takes that
   * for a directory, which the usual helpers would empty.
   */
  private static void removeTree(Path path) throws IOException {
    var attributes = Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
    if (attributes.isDirectory() && !attributes.isOther()) {
      for (Path entry : MoreFiles.listFiles(path)) {
        removeTree(entry);
      }
    }
    Files.delete(path);
  }

  private VersionedFile pointer(Dependencies what) {
    return new VersionedFile(slot(what).resolve("current.json"), FORMAT);
  }

  private Path slot(Dependencies what) {
    String key = Json.digest(what.manifest()).substring(0, 16);
    return environment.cache().resolve("packages").resolve(key);
  }
}
