package dev.pluginhost.runtime.modules;

import java.nio.file.Path;
import java.util.Set;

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

  record ModuleSource(Format format, String text) {}

  private static final Set<String> TRANSPILED = Set.of("ts", "mts", "cts", "tsx", "jsx");

  private final Manifests manifests;
  private final Transpiler transpiler;

  ModuleSources(Manifests manifests, Transpiler transpiler) {
    this.manifests = manifests;
    this.transpiler = transpiler;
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

  private ModuleSource script(Path file) throws ModuleException {
    String extension = ModuleFiles.extension(file);
    String code = ModuleSyntax.withoutShebang(ModuleFiles.read(file));
    code = ModuleSyntax.withoutImportAttributes(code);
    if (TRANSPILED.contains(extension) || UsingDeclarations.occurIn(code)) {
      String lowered = UsingDeclarations.lower(transpiler.transpile(file, code));
      code = ModuleSyntax.withExportedTypes(lowered, code);
    }
    boolean esModule =
        extension.startsWith("m")
            || (!extension.startsWith("c") && inModulePackage(file))
            || ModuleSyntax.isEsModule(code);
    return new ModuleSource(esModule ? Format.ESM : Format.COMMONJS, code);
  }

  private boolean inModulePackage(Path file) throws ModuleException {
    return manifests
        .nearest(file.getParent(), Manifests.PACKAGE)
        .filter(manifest -> manifest.json().path("type").asText().equals("module"))
        .isPresent();
  }
}
