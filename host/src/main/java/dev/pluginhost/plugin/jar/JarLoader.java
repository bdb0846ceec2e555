package dev.pluginhost.plugin.jar;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.api.Plugin;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.config.PluginConfig;
import dev.pluginhost.config.PluginEntry;
import dev.pluginhost.plugin.Origin;
import dev.pluginhost.plugin.PluginKind;
import dev.pluginhost.plugin.PluginLoader;
import dev.pluginhost.plugin.PluginSource;
import jakarta.inject.Inject;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds jars, and folders of jars, in the plugin folders and among the config's entries. */
final class JarLoader implements PluginLoader {
  private static final List<String> FOLDERS = List.of("plugin", "plugins");
  private static final Pattern PATH = Pattern.compile("([./\\\\~]|[A-Za-z]:[/\\\\]).*|[^:]*\\.jar");

  private final Environment environment;
  private final JarCopies copies;

  @Inject
  JarLoader(Environment environment, JarCopies copies) {
    this.environment = environment;
    this.copies = copies;
  }

  @Override
  public List<PluginSource> discover(PluginConfig config) {
    List<PluginSource> found = new ArrayList<>();
    for (Path folder : config.folders()) {
      int rank = PluginSource.rankOf(config, folder);
      FOLDERS.stream()
          .flatMap(name -> JavaPluginFiles.list(folder.resolve(name)).stream())
          .filter(JavaPluginFiles::claims)
          .forEach(path -> found.add(new JarSource(path, rank, Json.object(), copies)));
    }
    for (PluginEntry entry : config.entries()) {
      int rank = PluginSource.rankOf(config, entry);
      path(entry)
          .filter(JavaPluginFiles::claims)
          .ifPresent(path -> found.add(new JarSource(path, rank, entry.options(), copies)));
    }
    return found;
  }

  private Optional<Path> path(PluginEntry entry) {
    String spec = entry.spec();
    try {
      if (spec.startsWith("file://")) {
        return Optional.of(Path.of(URI.create(spec.replace(" ", "%20"))));
      }
      return !spec.startsWith("-") && PATH.matcher(spec).matches()
          ? Optional.of(environment.resolve(entry.base(), spec))
          : Optional.empty();
    } catch (IllegalArgumentException notAPath) {
      return Optional.empty();
    }
  }

  private record JarSource(Path path, int rank, ObjectNode options, JarCopies copies)
      implements PluginSource {
    @Override
    public String id() {
      return JavaPluginFiles.id(path);
    }

    @Override
    public PluginKind kind() {
      return PluginKind.JAVA;
    }

    @Override
    public Origin origin() {
      return Origin.local(path);
    }

    @Override
    public List<Path> files() {
      return JavaPluginFiles.jars(path);
    }

    @Override
    public Plugin load() throws IOException {
      return new JarPlugin(id(), copies.copy(path, files()));
    }
  }
}
