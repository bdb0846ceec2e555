package dev.pluginhost.runtime.modules;

import static java.util.stream.Collectors.joining;

import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What has to be known or changed in a script before GraalJS sees it. No line ever moves. */
final class ModuleSyntax {
  /** The query that stands for an import's {@code type} attribute. */
  static final String TYPE_QUERY = "?type=";

  private static final String NOT_A_PROPERTY = "(?<![\\w$.])";
  private static final Pattern ES_MODULE =
      Pattern.compile(
          NOT_A_PROPERTY
              + "(?:import\\s*[{*\"']|import\\s+[\\w$]|import\\.meta|export\\s*[{*]"
              + "|export\\s+(?:default|const|let|var|function|class|async)\\b)");
  private static final Pattern WORD = Pattern.compile("[\\w$]+");
  private static final Pattern EXPORTED_TYPE =
      Pattern.compile("export\\s+(?:declare\\s+)?(?:interface|type)\\s+([\\w$]+)[\\s<={]");
  private static final String KEY = "(?:type|[\"']\\x00{4}[\"'])";
  private static final String ATTRIBUTES =
      "\\{\\s*" + KEY + "\\s*:\\s*[\"'](\\x00+)[\"']\\s*,?\\s*\\}";
  private static final Pattern STATIC_ATTRIBUTES =
      Pattern.compile("[\"'](\\s*(?:with|assert)\\s*" + ATTRIBUTES + ")");
  private static final Pattern DYNAMIC_ATTRIBUTES =
      Pattern.compile("(,\\s*\\{\\s*(?:with|assert)\\s*:\\s*" + ATTRIBUTES + "\\s*,?\\s*\\})");
  private static final Pattern MAY_HAVE_ATTRIBUTES =
      Pattern.compile("\\s*:?\\s*\\{\\s*[\"']?type\\b");

  private static final Pattern IMPORT_ASSIGNMENT =
      Pattern.compile(NOT_A_PROPERTY + "(import)\\s+[\\w$]+\\s*=");
  private static final Pattern EXPORT_ASSIGNMENT =
      Pattern.compile(NOT_A_PROPERTY + "(export\\s*=)(?!=)");

  private static final Pattern EXPORTED_IMPORT =
      Pattern.compile(NOT_A_PROPERTY + "export\\s+(import)\\s+[\\w$]+\\s*=");

  private ModuleSyntax() {}

  static boolean isEsModule(String code) {
    return (code.contains("import") || code.contains("export"))
        && ES_MODULE.matcher(CodeMask.of(code)).find();
  }

  /** Whether the script may have a declaration that takes names from the specifier. */
  static boolean importsFrom(String code, String specifier) {
    String name = Pattern.quote(specifier.replaceFirst("\\?.*", ""));
    return foundAt(code, "from", 4, Pattern.compile("\\s*[\"']" + name + "[\"'?]"));
  }

  /**
   * Exports nothing under the name of each type that the TypeScript source exports. Bun lets
   * another file re-export such a name without saying that it is a type.
   */
  static String withExportedTypes(String code, String source) {
    Set<String> types = new TreeSet<>();
    EXPORTED_TYPE.matcher(CodeMask.of(source)).results().forEach(it -> types.add(it.group(1)));
    WORD.matcher(CodeMask.of(code)).results().forEach(it -> types.remove(it.group()));
    return types.isEmpty()
        ? code
        : types.stream()
            .map(name -> "$erasedType as " + name)
            .collect(joining(",", code + "\n;var $erasedType;export{", "};"));
  }

  /** Rewrites TypeScript's {@code import a = b} and {@code export = a}, which swc leaves in. */
  static String withoutModuleAssignments(String code) {
    String imported = replaceKeyword(code, IMPORT_ASSIGNMENT, "const");
    return replaceKeyword(
        imported, EXPORT_ASSIGNMENT, isEsModule(imported) ? "export default " : "module.exports =");
  }

  /** Sucrase would drop all of {@code export import a = b} but its first word. */
  static String withoutExportedImports(String code) {
    return replaceKeyword(code, EXPORTED_IMPORT, "const");
  }

  private static String replaceKeyword(String code, Pattern statement, String keyword) {
    if (!statement.matcher(code).find()) {
      return code;
    }
    StringBuilder result = new StringBuilder();
    int copied = 0;
    for (Matcher match = statement.matcher(CodeMask.of(code)); match.find(); ) {
      result.append(code, copied, match.start(1)).append(keyword);
      copied = match.end(1);
    }
    return result.append(code, copied, code.length()).toString();
  }

  static String withoutShebang(String code) {
    return code.startsWith("#!") ? "//" + code.substring(2) : code;
  }

  /**
   * Moves each import's {@code type} attribute into its specifier. GraalJS does not tell a file
   * system of attributes, and would refuse the JavaScript that is served for JSON and text.
   */
  static String withoutImportAttributes(String code) {
    if (!foundAt(code, "with", 4, MAY_HAVE_ATTRIBUTES)
        && !foundAt(code, "assert", 6, MAY_HAVE_ATTRIBUTES)) {
      return code;
    }
    String statics = replace(code, STATIC_ATTRIBUTES, (quote, query) -> query + quote);
    return replace(
        statics, DYNAMIC_ATTRIBUTES, (none, query) -> query.isEmpty() ? "" : "+'" + query + "'");
  }

  /** A quick test that spares most scripts, which may be megabytes long, from being masked. */
  static boolean foundAt(String code, String word, int offset, Pattern pattern) {
    Matcher matcher = pattern.matcher(code);
    for (int at = code.indexOf(word); at >= 0; at = code.indexOf(word, at + 1)) {
      if (matcher.region(at + offset, code.length()).lookingAt()) {
        return true;
      }
    }
    return false;
  }

  private static String replace(
      String code, Pattern attributes, BiFunction<String, String, String> replacement) {
    StringBuilder result = new StringBuilder();
    int copied = 0;
    for (Matcher match = attributes.matcher(CodeMask.of(code)); match.find(); ) {
      String type = code.substring(match.start(2), match.end(2));
      String query = type.equals("json") ? "" : TYPE_QUERY + type;
      result
          .append(code, copied, match.start())
          .append(replacement.apply(code.substring(match.start(), match.start(1)), query))
          .append(code.substring(match.start(1), match.end(1)).replaceAll("[^\n]", ""));
      copied = match.end();
    }
    return result.append(code, copied, code.length()).toString();
  }
}
