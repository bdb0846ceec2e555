package dev.pluginhost.runtime.modules;

import static java.util.Objects.requireNonNullElse;

import dev.pluginhost.runtime.Builtins;
import dev.pluginhost.runtime.modules.Resolver.Mode;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows a program's imports without running it, and without GraalJS. It reads text and not
 * syntax, so it misses a specifier that is computed, and follows one in a comment.
 */
public final class ImportGraph {
  private static final int MAX_MODULES = 10_000;
  private static final int MAX_SPECIFIER = 256;
  private static final int MAX_ADDON_DEPTH = 4;
  private static final String FFI = "bun:ffi";
  private static final String DLOPEN = "process.dlopen";
  private static final String ADDON = ".node";
  private static final String PACKAGES = "node_modules";
  private static final Pattern SCRIPT_EXTENSION = Pattern.compile("[cm]?[jt]sx?");
  private static final String QUOTED =
      "['\"`](?<specifier>[^'\"`\\s$]{1," + MAX_SPECIFIER + "})['\"`]";
  private static final Pattern FROM = Pattern.compile("from\\s*" + QUOTED);
  private static final Pattern IMPORT = Pattern.compile("import\\s*\\(?\\s*" + QUOTED);

  /** Also as bundlers rename it, and as {@code createRequire(url)("name")}. */
  private static final Pattern REQUIRE =
      Pattern.compile("equire[\\w$]{0,8}(?:\\([^()]{0,64}\\))?\\(\\s*" + QUOTED);

  private static final Pattern TYPE_IMPORT =
      Pattern.compile(
          "(?:import|export)\\s+type\\s+(?:\\{[^{}]*}|[\\w$* ]+?)\\s*from\\s*" + QUOTED);

  private static final Pattern ADDON_NAME = Pattern.compile("([\\w.-]+\\.node)['\"`]$");

  private record Import(String specifier, Mode mode) {}

  private final Manifests manifests = new Manifests();
  private final Resolver resolver;
  private final Set<Path> searchedPackages = new HashSet<>();

  public ImportGraph(PackageSupplier supplier) {
    resolver = new Resolver(manifests, Builtins::resolve, supplier, missing -> {});
  }

  /** The file that the package in {@code folder} offers as {@code .} or {@code ./entry}. */
  public Optional<Path> entryOf(Path folder, String subpath) throws ModuleException {
    return resolver.inPackage(folder, subpath, Mode.IMPORT).map(ModuleFiles::real);
  }

  /** Names some native code that the program may load, at its start or later. */
  public Optional<String> nativeCode(Path entry) {
    Set<Path> seen = new HashSet<>(Set.of(ModuleFiles.real(entry)));
    Queue<Path> waiting = new ArrayDeque<>(seen);
    for (int count = 0; count < MAX_MODULES && !waiting.isEmpty(); count++) {
      Path file = waiting.remove();
      Optional<Path> addon = isAddon(file) ? Optional.of(file) : addonInPackageOf(file);
      if (addon.isPresent()) {
        return addon.map(ImportGraph::nameOf);
      }
      String code = codeOf(file);
      Optional<String> named = namedNativeCode(code, file);
      if (named.isPresent()) {
        return named;
      }
      for (Import found : importsIn(code)) {
        if (found.specifier().equals(FFI)) {
          return Optional.of(FFI);
        }
        resolve(found, file).filter(seen::add).ifPresent(waiting::add);
      }
    }
    return Optional.empty();
  }

  static boolean isAddon(Path file) {
    return ModuleFiles.extension(file).equals("node");
  }

  private Optional<Path> resolve(Import found, Path importer) {
    try {
      return resolver.resolve(found.specifier(), importer, found.mode())
              instanceof ModuleId.InFile file
          ? Optional.of(file.path())
          : Optional.empty();
    } catch (ModuleException optionalOrNoImport) {
      return Optional.empty();
    }
  }

  private static String codeOf(Path file) {
    String extension = ModuleFiles.extension(file);
    try {
      String code = SCRIPT_EXTENSION.matcher(extension).matches() ? ModuleFiles.read(file) : "";
      return extension.contains("t") ? TYPE_IMPORT.matcher(code).replaceAll("") : code;
    } catch (ModuleException loadingWillSayWhy) {
      return "";
    }
  }

  private static Set<Import> importsIn(String code) {
    Set<Import> imports = new LinkedHashSet<>();
    collect(code, "from", FROM, Mode.IMPORT, imports);
    collect(code, "import", IMPORT, Mode.IMPORT, imports);
    collect(code, "equire", REQUIRE, Mode.REQUIRE, imports);
    return imports;
  }

  /** An addon near the file whose name it spells, as in {@code require(join(dir, "fast.node"))}. */
  private static Optional<String> namedNativeCode(String code, Path file) {
    if (code.contains(DLOPEN + "(")) {
      return Optional.of(DLOPEN);
    }
    Set<String> names = new HashSet<>();
    Matcher name = ADDON_NAME.matcher(code);
    for (int at = code.indexOf(ADDON); at >= 0; at = code.indexOf(ADDON, at + 1)) {
      int end = at + ADDON.length() + 1;
      boolean endsAString = end <= code.length() && "'\"`".indexOf(code.charAt(end - 1)) >= 0;
      if (endsAString && name.region(Math.max(0, at - MAX_SPECIFIER), end).find()) {
        names.add(name.group(1));
      }
    }
    // From the folder above, since a script in src or dist may name an addon in build.
    File near = file.resolveSibling("..").normalize().toFile();
    return names.isEmpty()
        ? Optional.empty()
        : addonIn(near, MAX_ADDON_DEPTH, names::contains).map(ImportGraph::nameOf);
  }

  /** On a bundle of megabytes, {@code indexOf} is many times faster than a pattern's own search. */
  private static void collect(
      String code, String start, Pattern form, Mode mode, Set<Import> into) {
    Matcher matcher = form.matcher(code);
    for (int at = code.indexOf(start); at >= 0; at = code.indexOf(start, at + 1)) {
      if (matcher.region(at, code.length()).lookingAt()) {
        into.add(new Import(matcher.group("specifier"), mode));
      }
    }
  }

  /**
   * Most packages compute their addon's path. It is among their own files, or in the optional
   * dependency that was installed for this system.
   */
  private Optional<Path> addonInPackageOf(Path file) {
    Path folder = installedPackageOf(file);
    if (folder == null || !searchedPackages.add(folder)) {
      return Optional.empty();
    }
    return Stream.concat(Stream.of(folder), optionalDependencies(folder))
        .flatMap(it -> addonIn(it.toFile(), MAX_ADDON_DEPTH, name -> name.endsWith(ADDON)).stream())
        .findFirst();
  }

  private Stream<Path> optionalDependencies(Path folder) {
    try {
      return manifests.in(folder, Manifests.PACKAGE).stream()
          .flatMap(it -> it.json().path("optionalDependencies").propertyStream())
          .flatMap(dependency -> installed(dependency.getKey(), folder).stream());
    } catch (ModuleException damaged) {
      return Stream.empty();
    }
  }

  /** Nothing for a package with scripts: it counts only if it is imported. */
  private static Optional<Path> installed(String name, Path from) {
    for (Path folder = from; folder != null; folder = folder.getParent()) {
      File candidate = new File(folder.toFile(), PACKAGES + "/" + name);
      if (candidate.isDirectory()) {
        return Optional.of(candidate)
            .filter(it -> !new File(it, "index.js").exists())
            .map(File::toPath);
      }
    }
    return Optional.empty();
  }

  private static @Nullable Path installedPackageOf(Path file) {
    for (Path folder = file.getParent(); folder != null; folder = folder.getParent()) {
      Path parent = folder.getParent();
      Path above = parent != null && nameOf(parent).startsWith("@") ? parent.getParent() : parent;
      if (above != null && nameOf(above).equals(PACKAGES)) {
        return folder;
      }
    }
    return null;
  }

  private static Optional<Path> addonIn(File folder, int depth, Predicate<String> wanted) {
    for (String name : requireNonNullElse(folder.list(), new String[0])) {
      File entry = new File(folder, name);
      if (wanted.test(name) && entry.isFile()) {
        return Optional.of(entry.toPath());
      }
      Optional<Path> inner =
          depth > 1 && !name.contains(".") && !name.equals(PACKAGES)
              ? addonIn(entry, depth - 1, wanted)
              : Optional.empty();
      if (inner.isPresent()) {
        return inner;
      }
    }
    return Optional.empty();
  }

  private static String nameOf(Path path) {
    return String.valueOf(path.getFileName());
  }
}
