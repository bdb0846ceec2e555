package dev.pluginhost.runtime.modules;

import static java.util.Objects.requireNonNullElse;

import com.oracle.js.parser.ParserException;
import dev.pluginhost.runtime.JsEngine;
import dev.pluginhost.runtime.Realm;
import dev.pluginhost.runtime.RealmListener;
import dev.pluginhost.runtime.RealmOptions;
import dev.pluginhost.runtime.ScriptError;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Transpiles with Sucrase, in a realm of its own. It is slow, and needs no native code. */
final class SucraseTranspiler implements Transpiler {
  private static final Set<String> PACKAGES =
      Set.of(
          "sucrase",
          "lines-and-columns",
          "ts-interface-checker",
          "@jridgewell/gen-mapping",
          "@jridgewell/resolve-uri",
          "@jridgewell/sourcemap-codec",
          "@jridgewell/trace-mapping");

  private static final Pattern NAMESPACE =
      Pattern.compile("(?m)^[ \\t]*(?:export\\s+)?namespace\\s+[\\w$.]+\\s*\\{");

  /** Sucrase would drop most of {@code export import a = b}, which therefore passes in disguise. */
  private static final Pattern EXPORTED_IMPORT = Pattern.compile("export import(?= +[\\w$]+ *=)");

  private static final String DISGUISE = "export const\f";

  private static final Pattern POSITION = Pattern.compile("(?s)(.*) \\((\\d+:\\d+)\\)");

  private final ModuleLoader loader =
      new ModuleLoader((file, source) -> source, SucraseTranspiler::supply, file -> {});
  private final Realm realm;

  SucraseTranspiler(JsEngine engine) {
    realm = engine.newRealm(new RealmOptions("sucrase", Path.of(""), Map.of(), new Deaf(), loader));
  }

  @Override
  public String transpile(Path file, String source) throws ModuleException {
    String disguised = EXPORTED_IMPORT.matcher(source).replaceAll(DISGUISE);
    String code = transform(file, disguised).replace(DISGUISE, "export import");
    // Sucrase drops a namespace without a word, and passes decorators through.
    List<MatchResult> namespaces = ModuleSyntax.erased(NAMESPACE, source, code);
    if (!namespaces.isEmpty()) {
      throw needSwc("namespaces", file, source.substring(0, namespaces.get(0).end()));
    }
    try {
      new SyntaxTree(code);
    } catch (ParserException e) {
      if (code.startsWith("@", e.getPosition())) {
        throw needSwc("decorators", file, code.substring(0, e.getPosition() + 1));
      }
    }
    return code;
  }

  private static ModuleException needSwc(String feature, Path file, String soFar) {
    return new ModuleException(
        ModuleException.SYNTAX,
        "%s:%d: %s need swc, which has no native library for this machine"
            .formatted(file, soFar.lines().count(), feature));
  }

  private String transform(Path file, String code) throws ModuleException {
    List<String> transforms =
        ModuleFiles.extension(file).endsWith("x")
            ? List.of("typescript", "jsx")
            : List.of("typescript");
    Map<String, Object> options =
        Map.of("transforms", transforms, "disableESTransforms", true, "jsxRuntime", "automatic");
    try {
      return realm
          .submit(
              () ->
                  loader
                      .createRequire(realm, ModuleFiles.bundled("transpiler").toString())
                      .execute("sucrase")
                      .invokeMember("transform", code, realm.toScript(options))
                      .getMember("code")
                      .asString())
          .join();
    } catch (CompletionException e) {
      String message = String.valueOf(requireNonNullElse(e.getCause(), e).getMessage());
      Matcher position = POSITION.matcher(message);
      throw new ModuleException(
          ModuleException.SYNTAX,
          position.matches()
              ? file + ":" + position.group(2) + ": " + position.group(1)
              : file + ": " + message);
    }
  }

  private static Optional<PackageSupplier.Entry> supply(String name, String subpath, Path from) {
    if (!PACKAGES.contains(name)) {
      return Optional.empty();
    }
    int slash = name.indexOf('/');
    String group = slash < 0 ? "org.mvnpm" : "org.mvnpm.at." + name.substring(1, slash);
    String artifact = name.substring(slash + 1);
    Path folder =
        ModuleFiles.bundledPackage(group, artifact, "META-INF/resources/_static/" + artifact);
    return Optional.of(new PackageSupplier.Entry(folder, subpath));
  }

  /** Sucrase only computes, and its failures come back through the future. */
  private static final class Deaf implements RealmListener {
    @Override
    public void output(RealmListener.Stream stream, String text) {}

    @Override
    public void exited(int code) {}

    @Override
    public void uncaught(ScriptError error) {}

    @Override
    public void unhandledRejection(ScriptError error) {}

    @Override
    public void unsupported(String feature) {}
  }
}
