package dev.pluginhost.runtime;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.graalvm.polyglot.Source;

/** The runtime's own scripts. The engine keeps a parsed script only while its source is held. */
final class RuntimeSources {
  private static final String OWN_ROOT = "/dev/pluginhost/runtime/js/";
  private static final String LIBRARY_PREFIX = "library/";

  private final Map<String, Source> sources = new ConcurrentHashMap<>();

  /** A source that evaluates to the module's function, in the manner of CommonJS. */
  Source module(String path) {
    return sources.computeIfAbsent(path, RuntimeSources::wrap);
  }

  private static Source wrap(String path) {
    String code =
        "(function (module, exports, require, binding) {'use strict';"
            + BundledText.read(locate(path))
            + "\n})";
    return Source.newBuilder("js", code, "runtime:" + path).buildLiteral();
  }

  /** {@code library/NAME/FILE} is a file of the webjar NAME, in the version that Maven chose. */
  private static String locate(String path) {
    if (!path.startsWith(LIBRARY_PREFIX)) {
      return OWN_ROOT + path;
    }
    int nameEnd = path.indexOf('/', LIBRARY_PREFIX.length());
    String name = path.substring(LIBRARY_PREFIX.length(), nameEnd);
    String version =
        BundledText.read("/META-INF/maven/org.webjars.npm/" + name + "/pom.properties")
            .lines()
            .filter(line -> line.startsWith("version="))
            .map(line -> line.substring("version=".length()))
            .findFirst()
            .orElseThrow();
    return "/META-INF/resources/webjars/" + name + "/" + version + path.substring(nameEnd);
  }
}
