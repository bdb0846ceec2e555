package dev.pluginhost.plugin.js.worker;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.plugin.js.protocol.Frame;
import dev.pluginhost.runtime.modules.ModuleException;
import dev.pluginhost.runtime.modules.ModuleFiles;
import dev.pluginhost.runtime.modules.PackageSupplier;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Gives a plugin the packages that OpenCode would: from the jar, or else through the host. */
final class PluginPackages implements PackageSupplier {
  private static final Path OWN = ModuleFiles.bundled("dev/pluginhost/plugin/js/supplied");

  /** The zod in the jar has version 4, which OpenCode uses, beneath version 3. */
  private static final Map<String, String> ZOD_4 =
      Map.of(".", "./v4", "./mini", "./v4-mini", "./locales", "./v4/locales");

  private final Set<String> declared;
  private final Questions host;
  private final Map<String, Path> fromHost = new HashMap<>();

  PluginPackages(Set<String> declared, Questions host) {
    this.declared = declared;
    this.host = host;
  }

  @Override
  public Optional<Entry> supply(String name, String subpath, Path from) throws ModuleException {
    if (ModuleFiles.isBundled(from) || !declared.contains(name)) {
      Optional<Entry> bundled = bundled(name, subpath);
      if (bundled.isPresent()) {
        return bundled;
      }
    }
    if (!fromHost.containsKey(name)) {
      JsonNode answer = host.ask(Frame.Kind.PACKAGE, "name", name);
      if (answer.has("error")) {
        throw ModuleException.notFound(answer.path("error").asText());
      }
      if (answer.has("folder")) {
        fromHost.put(name, Path.of(answer.path("folder").asText()));
      }
    }
    return Optional.ofNullable(fromHost.get(name)).map(folder -> new Entry(folder, subpath));
  }

  private static Optional<Entry> bundled(String name, String subpath) {
    return switch (name) {
      case "@opencode-ai/plugin" -> Optional.of(new Entry(OWN.resolve("v1"), subpath));
      case "@opencode/plugin" -> Optional.of(new Entry(OWN.resolve("v2"), subpath));
      case "zod" -> Optional.of(new Entry(zod(), ZOD_4.getOrDefault(subpath, subpath)));
      // For the adapter, which needs one file of it and would get dozens through zod's exports.
      case "bundled-zod-core" -> Optional.of(new Entry(zod().resolve("v4/core"), subpath));
      default -> Optional.empty();
    };
  }

  private static Path zod() {
    return ModuleFiles.bundledPackage("org.webjars.npm", "zod", "META-INF/resources/webjars/zod");
  }
}
