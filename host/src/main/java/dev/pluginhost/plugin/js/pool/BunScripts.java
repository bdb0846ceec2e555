package dev.pluginhost.plugin.js.pool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.io.Resources;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.platform.BusyFiles;
import dev.pluginhost.base.platform.ClassOrigin;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.PrivateFiles;
import dev.pluginhost.runtime.modules.ModuleFiles;
import jakarta.inject.Inject;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Copies what a Bun worker runs from the class path into the cache: its own scripts, the adapter
 * that GraalJS runs too, and the packages that plugins are given.
 */
final class BunScripts {
  static final String MAIN = "bun/main.js";

  private static final String OWN = "dev/pluginhost/plugin/js/";
  private static final Duration KEEP_OTHERS = Duration.ofDays(30);

  private final Path root;
  private final Scheduler clock;
  private @Nullable Path folder;

  @Inject
  BunScripts(Environment environment, Scheduler clock) {
    root = environment.cache().resolve("bun-worker");
    this.clock = clock;
  }

  /** Blocks. The folder is named for its contents, so hosts of any version can share the cache. */
  synchronized Path folder() throws IOException {
    if (folder == null || !Files.isRegularFile(folder.resolve(MAIN))) {
      SortedMap<String, byte[]> files = contents();
      Hasher digest = Hashing.sha256().newHasher();
      files.forEach((name, bytes) -> digest.putString(name, UTF_8).putBytes(bytes));
      // The adapter leaves a path with "$bundled" out when it says where a plugin has failed.
      Path named = root.resolve("$bundled-" + digest.hash().toString().substring(0, 16));
      if (!files.keySet().stream().allMatch(name -> Files.isRegularFile(named.resolve(name)))) {
        write(files, named);
      }
      folder = named;
    }
    Files.setLastModifiedTime(folder, FileTime.from(clock.now()));
    return folder;
  }

  private static SortedMap<String, byte[]> contents() throws IOException {
    SortedMap<String, byte[]> files = new TreeMap<>();
    String zod =
        "META-INF/resources/webjars/zod/"
            + ModuleFiles.bundledPackage("org.webjars.npm", "zod", "").getFileName()
            + "/";
    read(zod, "package.json", "node_modules/zod/", files);
    read(OWN + "adapter/", "main.js", "adapter/", files);
    read(OWN + "bun/", "main.js", "bun/", files);
    read(OWN + "supplied/v1/", "package.json", "node_modules/@opencode-ai/plugin/", files);
    read(OWN + "supplied/v2/", "package.json", "node_modules/@opencode/plugin/", files);
    // What PluginPackages does for GraalJS. It replaces zod's own package.json.
    read(OWN + "supplied/for-bun/", "zod/package.json", "node_modules/", files);
    return files;
  }

  /** Finds a folder by a file in it, since a jar need not have entries for its folders. */
  private static void read(
      String resources, String knownFile, String target, Map<String, byte[]> into)
      throws IOException {
    ClassLoader loader = BunScripts.class.getClassLoader();
    for (String name :
        namesBeside(
            requireNonNull(loader.getResource(resources + knownFile)), resources, knownFile)) {
      into.put(
          target + name,
          Resources.toByteArray(requireNonNull(loader.getResource(resources + name))));
    }
  }

  private static List<String> namesBeside(URL known, String resources, String knownFile)
      throws IOException {
    if (known.openConnection() instanceof JarURLConnection connection) {
      // Shared with the class loader, and so not to be closed.
      return connection.getJarFile().stream()
          .map(JarEntry::getName)
          .filter(name -> name.startsWith(resources) && !name.endsWith("/"))
          .map(name -> name.substring(resources.length()))
          .toList();
    }
    String address = known.toString();
    Path base =
        ClassOrigin.file(address.substring(0, address.length() - knownFile.length()))
            .orElseThrow(() -> new IOException("cannot list the files beside " + known))
            .toPath();
    try (Stream<Path> files = Files.walk(base)) {
      return files
          .filter(Files::isRegularFile)
          .map(file -> base.relativize(file).toString().replace('\\', '/'))
          .toList();
    }
  }

  /** Each file appears whole, and another host writes the same bytes, so none needs a lock. */
  private void write(Map<String, byte[]> files, Path target) throws IOException {
    removeUnused(PrivateFiles.createDirectories(root));
    for (Map.Entry<String, byte[]> file : files.entrySet()) {
      Path path = target.resolve(file.getKey());
      if (!Files.isRegularFile(path)) {
        Files.createDirectories(requireNonNull(path.getParent()));
        BusyFiles.replace(Files.write(PrivateFiles.draftBeside(path), file.getValue()), path);
      }
    }
  }

  private void removeUnused(Path folders) throws IOException {
    long limit = clock.now().minus(KEEP_OTHERS).toEpochMilli();
    for (Path other : MoreFiles.listFiles(folders)) {
      if (other.toFile().lastModified() < limit) {
        MoreFiles.deleteRecursively(other, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    }
  }
}
