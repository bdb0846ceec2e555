package dev.pluginhost.runtime.modules;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import dev.pluginhost.runtime.modules.Manifests.Manifest;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Node's resolution algorithm with Bun's additions: TypeScript, and no need for extensions. */
final class Resolver {
  /** How a module is asked for, which decides among a package's conditional exports. */
  enum Mode {
    IMPORT,
    REQUIRE
  }

  private static final Set<String> IMPORT_CONDITIONS = Set.of("bun", "node", "import", "default");
  private static final Set<String> REQUIRE_CONDITIONS = Set.of("bun", "node", "require", "default");
  private static final List<String> SOURCE_FIRST =
      List.of(".tsx", ".ts", ".mts", ".jsx", ".js", ".mjs", ".cjs", ".cts", ".json", ".node");
  private static final List<String> COMPILED_FIRST =
      List.of(".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx", ".mts", ".cts", ".json", ".node");
  private static final Pattern COMPILED_NAME = Pattern.compile("(.*\\.[cm]?)js(x?)");
  private static final Pattern PACKAGE = Pattern.compile("((?:@[^/]+/)?[^/]+)(/.*)?");
  private static final Pattern RELATIVE = Pattern.compile("\\.\\.?([/\\\\].*)?", Pattern.DOTALL);

  private final Manifests manifests;
  private final Function<String, Optional<String>> builtins;
  private final PackageSupplier supplier;
  private final Consumer<Path> onMissing;

  /** The files that the latest search has tried. */
  private final Set<Path> tried = new LinkedHashSet<>();

  /**
   * @param builtins gives the one name of the built-in module that a specifier stands for
   * @param onMissing is told of each file that would have answered an import which failed
   */
  Resolver(
      Manifests manifests,
      Function<String, Optional<String>> builtins,
      PackageSupplier supplier,
      Consumer<Path> onMissing) {
    this.manifests = manifests;
    this.builtins = builtins;
    this.supplier = supplier;
    this.onMissing = onMissing;
  }

  /** Resolves what the file {@code importer}, which need not exist, asks for. */
  ModuleId resolve(String specifier, Path importer, Mode mode) throws ModuleException {
    Optional<String> builtin = builtins.apply(specifier);
    if (builtin.isPresent()) {
      return new ModuleId.Builtin(builtin.get());
    }
    Path folder = requireNonNullElse(importer.getParent(), importer);
    if (specifier.startsWith("#")) {
      return privateImport(specifier, importer, mode);
    }
    // A question mark starts a query, unless it is part of a file's name.
    int query = specifier.indexOf('?');
    if (query < 0 || (isPath(specifier) && asPath(folder, specifier).isPresent())) {
      query = specifier.length();
    }
    tried.clear();
    Optional<Path> file = find(specifier.substring(0, query), folder, mode);
    if (file.isEmpty()) {
      tried.stream().filter(path -> !Files.isDirectory(path)).forEach(onMissing);
      throw ModuleException.notFound("Cannot find module '" + specifier + "' from " + importer);
    }
    return new ModuleId.InFile(ModuleFiles.real(file.get()), specifier.substring(query));
  }

  /** The file that the package in {@code folder} offers as {@code .} or {@code ./entry}. */
  Optional<Path> inPackage(Path folder, String subpath, Mode mode) throws ModuleException {
    JsonNode exports =
        manifests.in(folder, Manifests.PACKAGE).map(it -> it.json().get("exports")).orElse(null);
    if (exports == null || exports.isNull()) {
      return subpath.equals(".") ? asFolder(folder) : asPath(folder, subpath);
    }
    // Either kind of module can load the other, so a package that serves only one still works.
    Optional<String> target =
        SubpathMap.exported(exports, subpath, conditions(mode))
            .or(() -> SubpathMap.exported(exports, subpath, IMPORT_CONDITIONS))
            .or(() -> SubpathMap.exported(exports, subpath, REQUIRE_CONDITIONS));
    if (target.isEmpty() && !subpath.equals("./package.json")) {
      throw new ModuleException(
          ModuleException.NOT_EXPORTED,
          "'" + subpath + "' is not exported by " + folder.resolve(Manifests.PACKAGE));
    }
    return asPath(folder, target.orElse(subpath));
  }

  private Optional<Path> find(String specifier, Path folder, Mode mode) throws ModuleException {
    try {
      if (specifier.startsWith("file:")) {
        return asPath(folder, FileUrls.toPath(specifier));
      }
      if (isPath(specifier)) {
        return asPath(folder, specifier);
      }
      Optional<Path> aliased = aliased(specifier, folder);
      return aliased.isPresent() ? aliased : fromPackage(specifier, folder, mode);
    } catch (IllegalArgumentException namesNoFile) {
      return Optional.empty();
    }
  }

  private ModuleId privateImport(String specifier, Path importer, Mode mode)
      throws ModuleException {
    Optional<Manifest> scope = manifests.nearest(importer.getParent(), Manifests.PACKAGE);
    Optional<String> target =
        scope
            .flatMap(
                it -> SubpathMap.lookUp(it.json().path("imports"), specifier, conditions(mode)))
            .filter(it -> !it.startsWith("#"));
    if (target.isEmpty()) {
      throw new ModuleException(
          "ERR_PACKAGE_IMPORT_NOT_DEFINED",
          "'" + specifier + "' is not among the imports of the package of " + importer);
    }
    return resolve(target.get(), scope.orElseThrow().folder().resolve(Manifests.PACKAGE), mode);
  }

  private Optional<Path> fromPackage(String specifier, Path start, Mode mode)
      throws ModuleException {
    Matcher parts = PACKAGE.matcher(specifier);
    if (!parts.matches()) {
      return Optional.empty();
    }
    String name = parts.group(1);
    String rest = Strings.nullToEmpty(parts.group(2));
    String subpath = rest.equals("/") ? "." : "." + rest;
    Manifest own = manifests.nearest(start, Manifests.PACKAGE).orElse(null);
    if (own != null && own.json().has("exports") && name.equals(own.json().path("name").asText())) {
      return inPackage(own.folder(), subpath, mode);
    }
    // Above a bundled module lies only the disk's root, where on Windows any user may write.
    Path first = ModuleFiles.isBundled(start) ? null : start;
    for (Path folder = first; folder != null; folder = folder.getParent()) {
      Path candidate = folder.resolve("node_modules").resolve(name);
      Optional<Path> file =
          Files.isDirectory(candidate)
              ? inPackage(candidate, subpath, mode)
              : rest.isEmpty() ? asFile(candidate) : Optional.empty();
      if (file.isPresent()) {
        return file;
      }
    }
    PackageSupplier.Entry supplied = supplier.supply(name, subpath, start).orElse(null);
    return supplied == null
        ? Optional.empty()
        : inPackage(supplied.folder(), supplied.subpath(), mode);
  }

  /** Follows {@code compilerOptions.paths} of the nearest {@code tsconfig.json}. */
  private Optional<Path> aliased(String specifier, Path folder) throws ModuleException {
    Manifest config;
    try {
      config = manifests.nearest(folder, Manifests.TSCONFIG).orElse(null);
    } catch (ModuleException damaged) {
      // The nearest one is often the user's own project's, which must not stop a plugin.
      return Optional.empty();
    }
    if (config == null) {
      return Optional.empty();
    }
    JsonNode options = config.json().path("compilerOptions");
    JsonNode paths = options.path("paths");
    String key =
        paths.has(specifier) ? specifier : SubpathMap.bestPattern(paths, specifier).orElse("");
    Path base = config.folder().resolve(options.path("baseUrl").asText(""));
    for (JsonNode target : paths.path(key)) {
      String path =
          key.contains("*") ? SubpathMap.expand(key, specifier, target.asText()) : target.asText();
      Optional<Path> file = path.endsWith(".d.ts") ? Optional.empty() : asPath(base, path);
      if (file.isPresent()) {
        return file;
      }
    }
    return Optional.empty();
  }

  private Optional<Path> asPath(Path folder, String specifier) throws ModuleException {
    Path path;
    try {
      path = folder.resolve(specifier).normalize();
    } catch (InvalidPathException namesNoFile) {
      return Optional.empty();
    }
    boolean onlyFolder =
        specifier.endsWith("/") || specifier.endsWith(File.separator) || specifier.endsWith(".");
    Optional<Path> file = onlyFolder ? Optional.empty() : asFile(path);
    return file.isPresent() ? file : asFolder(path);
  }

  private Optional<Path> asFolder(Path folder) throws ModuleException {
    Optional<Manifest> manifest = manifests.in(folder, Manifests.PACKAGE);
    for (String field : List.of("main", "module")) {
      Optional<Path> main =
          manifest
              .map(it -> it.json().path(field).textValue())
              .map(name -> folder.resolve(name).normalize())
              .flatMap(path -> asFile(path).or(() -> asFile(path.resolve("index"))));
      if (main.isPresent()) {
        return main;
      }
    }
    return asFile(folder.resolve("index"));
  }

  private Optional<Path> asFile(Path path) {
    if (ModuleFiles.isFile(path)) {
      return Optional.of(path);
    }
    String name = path.toString();
    List<String> candidates = new ArrayList<>();
    for (String extension : name.contains("node_modules") ? COMPILED_FIRST : SOURCE_FIRST) {
      candidates.add(name + extension);
    }
    // TypeScript sources name each other by the extension that they would be compiled to.
    Matcher compiled = COMPILED_NAME.matcher(name);
    if (compiled.matches()) {
      candidates.add(compiled.group(1) + "ts");
      candidates.add(compiled.group(1) + "tsx");
    }
    tried.add(path);
    candidates.stream().map(Path::of).forEach(tried::add);
    return candidates.stream().map(Path::of).filter(ModuleFiles::isFile).findFirst();
  }

  private static boolean isPath(String specifier) {
    return RELATIVE.matcher(specifier).matches()
        || specifier.startsWith("/")
        || specifier.startsWith(File.separator)
        || new File(specifier).isAbsolute();
  }

  private static Set<String> conditions(Mode mode) {
    return mode == Mode.IMPORT ? IMPORT_CONDITIONS : REQUIRE_CONDITIONS;
  }
}
