package dev.pluginhost.runtime.modules;

import com.oracle.js.parser.ParserException;
import com.oracle.js.parser.ir.Module;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.graalvm.polyglot.PolyglotException;
import org.graalvm.polyglot.SourceSection;
import org.graalvm.polyglot.Value;

/** Reads a module's file, and says what kind of module it is. */
final class ModuleSources {
  /** How a file becomes a module. The names are known to {@code loader.js}. */
  enum Format {
    ESM,
    COMMONJS,
    JSON,
    TEXT,
    /** Any other file: the module's value is its path. */
    ASSET,
    ADDON
  }

  /** The content is the function of a CommonJS module, or else text. */
  record ModuleSource(Format format, Object content) {}

  private static final Set<String> TRANSPILED = Set.of("ts", "mts", "cts", "tsx", "jsx");
  private static final Set<String> MODULE_KEYWORDS = Set.of("import", "export");

  private final Manifests manifests;
  private final Transpiler transpiler;
  private final BiFunction<Path, String, Value> compiler;

  ModuleSources(
      Manifests manifests, Transpiler transpiler, BiFunction<Path, String, Value> compiler) {
    this.manifests = manifests;
    this.transpiler = transpiler;
    this.compiler = compiler;
  }

  ModuleSource read(ModuleId.InFile module) throws ModuleException {
    Path file = module.path();
    String type =
        module.query().startsWith(ModuleSyntax.TYPE_QUERY)
            ? module.query().substring(ModuleSyntax.TYPE_QUERY.length())
            : ModuleFiles.extension(file);
    return switch (type) {
      case "js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx", "" -> script(file);
      case "json", "jsonc" ->
          new ModuleSource(
              Format.JSON, ModuleFiles.readJson(file, ModuleException.SYNTAX).toString());
      case "txt", "text" -> new ModuleSource(Format.TEXT, ModuleFiles.read(file));
      case "node" -> new ModuleSource(Format.ADDON, "");
      case "toml", "yaml", "yml", "sqlite", "macro" ->
          throw new ModuleException(
              ModuleException.UNSUPPORTED,
              "Importing " + type + " is not supported on this runtime: " + file);
      default -> new ModuleSource(Format.ASSET, file.toString());
    };
  }

  /** Whether the file has a declaration that takes names from the specifier. */
  boolean importsFrom(Path file, String specifier) throws ModuleException {
    String name = Pattern.quote(specifier.replaceFirst("\\?.*", ""));
    return Pattern.compile("from\\s*[\"']" + name).matcher(ModuleFiles.read(file)).find()
        && parse(file, javaScript(file)).module().getRequestedModules().stream()
            .anyMatch(request -> request.specifier().toString().equals(specifier));
  }

  /**
   * The names that the file takes from the specifier; empty if it takes all with {@code export *}.
   */
  Optional<List<String>> namesTaken(Path file, String specifier) throws ModuleException {
    Module module = parse(file, javaScript(file)).module();
    Predicate<Module.ModuleRequest> meant = it -> it.specifier().toString().equals(specifier);
    if (module.getStarExportEntries().stream().anyMatch(it -> meant.test(it.getModuleRequest()))) {
      return Optional.empty();
    }
    return Optional.of(
        Stream.concat(
                module.getImportEntries().stream()
                    .filter(it -> meant.test(it.getModuleRequest()))
                    .map(it -> it.getImportName().toString()),
                module.getIndirectExportEntries().stream()
                    .filter(it -> meant.test(it.getModuleRequest()))
                    .map(it -> it.getImportName().toString()))
            .distinct()
            .toList());
  }

  /** As in Node, what compiles as CommonJS is CommonJS, unless its name or its package differs. */
  private ModuleSource script(Path file) throws ModuleException {
    String extension = ModuleFiles.extension(file);
    String code = javaScript(file);
    if (!extension.startsWith("m") && (extension.startsWith("c") || !inModulePackage(file))) {
      try {
        return new ModuleSource(Format.COMMONJS, compiler.apply(file, code));
      } catch (PolyglotException e) {
        if (!e.isSyntaxError()) {
          throw e;
        }
        SourceSection place = e.getSourceLocation();
        if (place == null || !MODULE_KEYWORDS.contains(place.getCharacters().toString())) {
          // It may be broken CommonJS, in which the reader of modules would find other faults.
          parse(file, code);
        }
      }
    }
    return new ModuleSource(Format.ESM, code);
  }

  private String javaScript(Path file) throws ModuleException {
    String text = ModuleFiles.read(file);
    String source = text.startsWith("#!") ? "//" + text.substring(2) : text;
    if (TRANSPILED.contains(ModuleFiles.extension(file))) {
      SyntaxTree tree = parse(file, transpiler.transpile(file, source));
      return ModuleSyntax.lower(tree) + ModuleSyntax.exportsOfTypes(tree, source);
    }
    return ModuleSyntax.mayNeedLowering(source) ? ModuleSyntax.lower(parse(file, source)) : source;
  }

  private static SyntaxTree parse(Path file, String code) throws ModuleException {
    try {
      return new SyntaxTree(code);
    } catch (ParserException e) {
      throw new ModuleException(
          ModuleException.SYNTAX,
          "%s:%d:%d: %s"
              .formatted(file, e.getLineNumber(), e.getColumnNumber(), e.getRawMessage()));
    }
  }

  private boolean inModulePackage(Path file) throws ModuleException {
    return manifests
        .nearest(file.getParent(), Manifests.PACKAGE)
        .filter(manifest -> manifest.json().path("type").asText().equals("module"))
        .isPresent();
  }
}
