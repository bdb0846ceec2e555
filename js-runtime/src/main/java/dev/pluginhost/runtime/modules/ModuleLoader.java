package dev.pluginhost.runtime.modules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.pluginhost.runtime.Builtins;
import dev.pluginhost.runtime.ModuleSystem;
import dev.pluginhost.runtime.Realm;
import dev.pluginhost.runtime.modules.ModuleSources.Format;
import dev.pluginhost.runtime.modules.ModuleSources.ModuleSource;
import dev.pluginhost.runtime.modules.Resolver.Mode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.graalvm.polyglot.Source;
import org.graalvm.polyglot.Value;
import org.graalvm.polyglot.io.FileSystem;
import org.graalvm.polyglot.proxy.ProxyExecutable;
import org.graalvm.polyglot.proxy.ProxyObject;
import org.jspecify.annotations.Nullable;

/**
 * The modules of one realm, for that realm's thread only. GraalJS links ES modules itself and reads
 * them from here. Every other kind lives in {@code loader.js}, behind an ES module made for it.
 */
public final class ModuleLoader implements ModuleSystem {
  static final String ES_MODULE = "application/javascript+module";

  /** How generated code reaches {@code loader.js}. A module may declare any usual name itself. */
  static final String LOADER = "__pluginHostModules";

  private static final Path LOADER_SCRIPT =
      ModuleFiles.bundled("dev/pluginhost/runtime/modules/loader.js");

  private final Manifests manifests = new Manifests();
  private final Resolver resolver;
  private final ModuleSources sources;
  private final Consumer<Path> onNeeded;

  /** By their text and by their location. GraalJS asks about each module several times. */
  private final Map<String, ModuleId> resolved = new HashMap<>();

  /** The import that first asked for each module. */
  private final Map<ModuleId, ModulePath> firstImports = new HashMap<>();

  /** The CommonJS modules that threw as they were imported. */
  private final Set<ModuleId> failed = new HashSet<>();

  private @Nullable Realm realm;
  private @Nullable Value script;
  private int generated;

  /**
   * @param onNeeded is told of each file before it is read, and of those that a failed import
   *     looked for
   */
  public ModuleLoader(Transpiler transpiler, PackageSupplier supplier, Consumer<Path> onNeeded) {
    this.resolver = new Resolver(manifests, Builtins::resolve, supplier, onNeeded);
    this.sources = new ModuleSources(manifests, transpiler, this::compile);
    this.onNeeded = onNeeded;
  }

  @Override
  public FileSystem fileSystem(Realm owner) {
    realm = owner;
    return new ModuleFileSystem(this::canonical, this::asEsModule);
  }

  @Override
  public Value createRequire(Realm owner, String filename) {
    return script().invokeMember("createRequire", filename);
  }

  /** Starts importing a file, and returns the promise of its namespace. */
  public Value importFile(Path file) {
    return script().invokeMember("importModule", file.toString());
  }

  private String canonical(ModulePath path) throws ModuleException {
    String importer = requireNonNullElse(path.importer(), "");
    ModuleId module;
    try {
      module = resolve(path.specifier(), importer, Mode.IMPORT);
    } catch (ModuleException e) {
      if (path.importer() == null) {
        // GraalJS asks about a URL twice, and names the importer only the second time.
        return path.specifier();
      }
      if (resolved.get(importer) instanceof ModuleId.InFile file
          && sources.importsFrom(file.path(), path.specifier())) {
        throw e;
      }
      // GraalJS would keep only the message, and callers of import() go by the code. A module
      // that throws keeps both, but would hide them from an import by name.
      String code =
          "throw %s.error(%s,%s);"
              .formatted(LOADER, quote(e.code()), quote(String.valueOf(e.getMessage())));
      return register(new ModuleId.Generated(nextGeneratedName(), code)).location();
    }
    if (path.importer() != null) {
      ModulePath first = firstImports.computeIfAbsent(module, unused -> path);
      if (failed.contains(module) && !importer.equals(first.importer())) {
        module = register(new ModuleId.Generated(nextGeneratedName(), rethrowing(module, path)));
      }
    }
    return module.location();
  }

  /**
   * A module that throws what a CommonJS module threw, for GraalJS would keep only the message of a
   * failure to read one. It has the names that its importer takes, or linking would fail first.
   */
  private String rethrowing(ModuleId module, @Nullable ModulePath asked) throws ModuleException {
    Optional<List<String>> names =
        asked != null && resolved.get(asked.importer()) instanceof ModuleId.InFile importer
            ? sources.namesTaken(importer.path(), asked.specifier())
            : Optional.of(List.of());
    if (names.isEmpty()) {
      throw script().invokeMember("failureAsText", module.text()).throwException();
    }
    String exports = names.get().stream().map(name -> "_ as " + quote(name)).collect(joining(","));
    return "throw %s.failureOf(%s);var _;export{%s};"
        .formatted(LOADER, quote(module.text()), exports);
  }

  private ModuleId register(ModuleId module) {
    resolved.put(module.text(), module);
    resolved.put(module.location(), module);
    return module;
  }

  private String nextGeneratedName() {
    return ModuleFiles.bundled("generated-" + ++generated).toString();
  }

  private ModuleId resolve(String specifier, String importer, Mode mode) throws ModuleException {
    ModuleId module = resolved.get(specifier);
    if (module == null) {
      Path from =
          resolved.get(importer) instanceof ModuleId.InFile known
              ? known.path()
              : Path.of(importer).toAbsolutePath();
      module = register(resolver.resolve(specifier, from, mode));
    }
    return module;
  }

  private ModuleSource read(ModuleId.InFile module) throws ModuleException {
    onNeeded.accept(module.path());
    if (ImportGraph.isAddon(module.path())) {
      requireNonNull(realm).nativeCode(String.valueOf(module.path().getFileName()));
    }
    return sources.read(module);
  }

  private String asEsModule(ModulePath path) throws ModuleException {
    ModuleId module = resolve(path.specifier(), "", Mode.IMPORT);
    if (module instanceof ModuleId.Generated made) {
      return made.code();
    }
    String id = quote(module.text());
    if (!(module instanceof ModuleId.InFile file)) {
      return facade("builtin(" + id + ")", "m", Builtins.exportNames(module.text()));
    }
    ModuleSource source = read(file);
    if (source.format() == Format.ESM) {
      String meta =
          "%s.describe(import.meta,%s,%s);"
              .formatted(LOADER, quote(file.path().toString()), quote(url(file)));
      String code = source.content().toString();
      return code.contains("import.meta") ? meta + code : code;
    }
    // As in Bun, the module runs now, so that whatever it exports can be imported by name.
    Value names = script().invokeMember("exportNames", module.text(), toScript(file, source));
    if (names.isNull()) {
      failed.add(module);
      return rethrowing(module, firstImports.get(module));
    }
    List<String> exported = new ArrayList<>();
    for (long i = 0; i < names.getArraySize(); i++) {
      exported.add(names.getArrayElement(i).asString());
    }
    return facade("exportsOf(" + id + ")", LOADER + ".defaultOf(m)", exported);
  }

  private static String facade(String lookUp, String defaultExport, List<String> names) {
    StringBuilder code = new StringBuilder("const m=" + LOADER + "." + lookUp + ";");
    code.append("export default ").append(defaultExport).append(';');
    for (int i = 0; i < names.size(); i++) {
      String name = quote(names.get(i));
      code.append("const _" + i + "=m[" + name + "];export{_" + i + " as " + name + "};");
    }
    return code.toString();
  }

  private static ProxyObject toScript(ModuleId.InFile module, ModuleSource source) {
    return ProxyObject.fromMap(
        Map.of(
            "format", source.format().name(),
            "filename", module.path().toString(),
            "content", source.format() == Format.ESM ? "" : source.content()));
  }

  private Value compile(Path file, String body) {
    String code = "(function (exports, require, module, __filename, __dirname) {" + body + "\n})";
    return evaluate(file, code, "application/javascript");
  }

  /** The namespace of an ES module, or null if it waits at its top level. */
  private @Nullable Value requireEsModule(String id) {
    String code = "import * as m from " + quote(id) + ";export var namespace = m;";
    Value namespace = evaluateModule(nextGeneratedName(), code).getMember("namespace");
    return namespace.isNull() ? null : namespace;
  }

  private Value evaluateModule(String name, String code) {
    register(new ModuleId.Generated(name, code));
    return evaluate(Path.of(name), code, ES_MODULE);
  }

  private Value evaluate(Path file, String code, String mimeType) {
    Source source =
        Source.newBuilder("js", file.toFile())
            .name(file.toString())
            .content(code)
            .mimeType(mimeType)
            .buildLiteral();
    return requireNonNull(realm).context().eval(source);
  }

  private Value script() {
    if (script == null) {
      try {
        script = evaluateModule(LOADER_SCRIPT.toString(), ModuleFiles.read(LOADER_SCRIPT));
      } catch (ModuleException e) {
        throw new IllegalStateException(e);
      }
      script.invokeMember("install", ProxyObject.fromMap(scriptFunctions()));
    }
    return script;
  }

  /** The {@code Host} of {@code loader.js}. */
  private Map<String, Object> scriptFunctions() {
    Realm owner = requireNonNull(realm);
    ProxyExecutable resolve =
        args -> {
          Mode mode = Mode.valueOf(args[2].asString());
          return forScript(() -> resolve(args[0].asString(), args[1].asString(), mode)).text();
        };
    ProxyExecutable load =
        args ->
            resolved.get(args[0].asString()) instanceof ModuleId.InFile file
                ? toScript(file, forScript(() -> read(file)))
                : null;
    ProxyExecutable fileOf =
        args ->
            resolved.get(args[0].asString()) instanceof ModuleId.InFile file
                ? file.path().toString()
                : null;
    return Map.of(
        "resolve",
        resolve,
        "load",
        load,
        "fileOf",
        fileOf,
        "requireEsModule",
        (ProxyExecutable) args -> requireEsModule(args[0].asString()),
        "builtin",
        (ProxyExecutable) args -> owner.builtin(args[0].asString()),
        "unsupported",
        (ProxyExecutable) args -> owner.unsupported(args[0].asString()));
  }

  private interface Step<T> {
    T run() throws ModuleException;
  }

  /** Runs a step whose failure the script must get as an error of its own, with a code. */
  private <T> T forScript(Step<T> step) {
    try {
      return step.run();
    } catch (ModuleException e) {
      throw script().invokeMember("error", e.code(), e.getMessage()).throwException();
    }
  }

  private static String url(ModuleId.InFile module) {
    return FileUrls.of(module.path()) + module.query();
  }

  static String quote(String text) {
    return TextNode.valueOf(text).toString();
  }
}
