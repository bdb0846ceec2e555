package dev.pluginhost.plugin.js.pool;

import com.google.common.base.Splitter;
import dev.pluginhost.base.platform.ClassOrigin;
import dev.pluginhost.base.platform.EngineJar;
import java.io.File;
import java.net.URLClassLoader;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the jars and folders that the host runs from. Under a build tool or in a container they are
 * not those of {@code java.class.path}.
 */
final class HostClassPath {
  private static final String PART_OF_ENGINE = "/org/graalvm/polyglot/Engine.class";

  private HostClassPath() {}

  /** Empty if the host's own classes are in no file that another JVM could read. */
  static List<File> of(Class<?> host) {
    Set<File> entries = new LinkedHashSet<>();
    for (ClassLoader loader = host.getClassLoader(); loader != null; loader = loader.getParent()) {
      if (loader instanceof URLClassLoader urls) {
        Arrays.stream(urls.getURLs())
            .flatMap(url -> ClassOrigin.file(url.toString()).stream())
            .forEach(entries::add);
      } else if (loader.equals(ClassLoader.getSystemClassLoader())) {
        Splitter.on(File.pathSeparatorChar)
            .split(System.getProperty("java.class.path"))
            .forEach(entry -> entries.add(new File(entry).getAbsoluteFile()));
      }
    }
    Optional<File> own = ClassOrigin.of(host);
    // For a loader that does not list its jars. That is enough if it is the self-contained one.
    own.ifPresent(entries::add);
    if (host.getResource(PART_OF_ENGINE) == null) {
      own.ifPresent(jar -> entries.add(EngineJar.beside(jar.toPath()).toFile()));
    }
    return own.isPresent() ? List.copyOf(entries) : List.of();
  }
}
