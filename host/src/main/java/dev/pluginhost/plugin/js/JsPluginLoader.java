package dev.pluginhost.plugin.js;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.MoreFiles;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.config.PluginConfig;
import dev.pluginhost.config.PluginEntry;
import dev.pluginhost.plugin.Origin;
import dev.pluginhost.plugin.PluginLoader;
import dev.pluginhost.plugin.PluginSource;
import dev.pluginhost.plugin.jar.JavaPluginFiles;
import dev.pluginhost.plugin.js.npm.NpmSpec;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.slf4j.Logger;

/** Finds plugins wherever OpenCode 1.x or 2.x would. */
final class JsPluginLoader implements PluginLoader {
  private static final Logger log = MaskedLogger.of(JsPluginLoader.class);
  private static final byte[] BRIDGE_MARK = "// plugin-host bridge".getBytes(UTF_8);
  private static final Pattern MODULE_NAME = Pattern.compile(".*(?<!\\.d)\\.[jt]s");
  private static final Pattern PATH = Pattern.compile("(?s)(?:[./\\\\~]|[A-Za-z]:[/\\\\]).*");
  private static final List<String> FOLDER_ENTRIES =
      List.of("package.json", "index.ts", "index.js", "index.mjs", "server.ts", "server.js");

  private final JsServices services;

  @Inject
  JsPluginLoader(JsServices services) {
    this.services = services;
  }

  @Override
  public List<PluginSource> discover(PluginConfig config) {
    List<PluginSource> found = new ArrayList<>();
    for (Path folder : config.folders()) {
      int rank = PluginSource.rankOf(config, folder);
      for (Path path : list(folder, "plugin", "plugins")) {
        if ((isModule(path) || isPackage(path)) && isOurs(path)) {
          found.add(local(new PluginCode.Local(path), path, rank, Json.object(), config));
        }
      }
      for (Path path : list(folder, "tool", "tools")) {
        if (isModule(path)) {
          found.add(local(new PluginCode.Tools(path), path, rank, Json.object(), config));
        }
      }
    }
    // The last entry for a package counts, whatever versions the earlier ones ask for.
    Map<String, PluginSource> packages = new LinkedHashMap<>();
    for (PluginEntry entry : config.entries()) {
      if (isPath(entry.spec())) {
        configuredPath(entry, config).ifPresent(found::add);
      } else if (!entry.spec().startsWith("-")) {
        NpmSpec spec = NpmSpec.parse(entry.spec());
        packages.put(spec.name(), configured(spec.name(), new PluginCode.Npm(spec), entry, config));
      }
    }
    found.addAll(packages.values());
    return found;
  }

  private static boolean isPath(String spec) {
    return spec.startsWith("file:") || spec.endsWith(".jar") || PATH.matcher(spec).matches();
  }

  private Optional<PluginSource> configuredPath(PluginEntry entry, PluginConfig config) {
    String spec = entry.spec();
    Path path;
    try {
      path =
          spec.startsWith("file://")
              ? Path.of(URI.create(spec.replace(" ", "%20")))
              : services.environment().resolve(entry.base(), spec.replaceFirst("^file:", ""));
    } catch (IllegalArgumentException e) {
      PluginCode code = new PluginCode.Unusable(spec + " is not a path: " + e.getMessage());
      return Optional.of(configured(spec, code, entry, config));
    }
    int rank = PluginSource.rankOf(config, entry);
    return isOurs(path)
        ? Optional.of(local(new PluginCode.Local(path), path, rank, entry.options(), config))
        : Optional.empty();
  }

  private PluginSource configured(
      String id, PluginCode code, PluginEntry entry, PluginConfig config) {
    Origin origin = Origin.npm(entry.spec().replaceFirst("(?<=://)[^/@]+@", ""));
    int rank = PluginSource.rankOf(config, entry);
    return new JsPluginSource(id, origin, rank, entry.options(), code, config, services);
  }

  private PluginSource local(
      PluginCode code, Path path, int rank, ObjectNode options, PluginConfig config) {
    return new JsPluginSource(
        idOf(path), Origin.local(path), rank, options, code, config, services);
  }

  private static String idOf(Path path) {
    String name = String.valueOf(path.getFileName());
    Path parent = path.getParent();
    boolean scoped = parent != null && String.valueOf(parent.getFileName()).startsWith("@");
    return scoped
        ? requireNonNull(parent).getFileName() + "/" + name
        : name.replaceFirst("(?<=.)\\.[cm]?[jt]sx?$", "");
  }

  private static List<Path> list(Path folder, String... names) {
    List<Path> entries = new ArrayList<>();
    for (String name : names) {
      try {
        if (Files.isDirectory(folder.resolve(name))) {
          entries.addAll(MoreFiles.listFiles(folder.resolve(name)));
        }
      } catch (IOException e) {
        log.debug("Cannot list {}", folder.resolve(name), e);
      }
    }
    return entries;
  }

  private static boolean isModule(Path path) {
    return MODULE_NAME.matcher(String.valueOf(path.getFileName())).matches()
        && Files.isRegularFile(path);
  }

  private static boolean isPackage(Path path) {
    return entryFiles(path).stream().anyMatch(Files::isRegularFile);
  }

  /** The files that make a folder a plugin. */
  static List<Path> entryFiles(Path folder) {
    return FOLDER_ENTRIES.stream().map(folder::resolve).toList();
  }

  private static boolean isOurs(Path path) {
    return !JavaPluginFiles.claims(path)
        && !isBridge(path)
        && entryFiles(path).stream().noneMatch(JsPluginLoader::isBridge);
  }

  /** The bridge makes OpenCode use this host, so the host must not run it. */
  private static boolean isBridge(Path file) {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      return Arrays.equals(in.readNBytes(BRIDGE_MARK.length), BRIDGE_MARK);
    } catch (IOException loadingWillSayWhy) {
      return false;
    }
  }
}
