package dev.pluginhost.runtime.modules;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import com.oracle.js.parser.ir.CallNode;
import com.oracle.js.parser.ir.ExpressionStatement;
import com.oracle.js.parser.ir.LiteralNode;
import com.oracle.js.parser.ir.Module;
import com.oracle.js.parser.ir.Node;
import com.oracle.js.parser.ir.VarNode;
import com.oracle.truffle.js.runtime.Strings;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What has to be changed in a script before GraalJS can run it. No line ever moves. */
final class ModuleSyntax {
  /** The query that stands for an import's {@code type} attribute. Also in {@code loader.js}. */
  static final String TYPE_QUERY = "?type=";

  private static final String ATTRIBUTES = "[\"']?\\s*:?\\s*\\{\\s*[\"']?type\\b";

  /** Kept apart, because a pattern that starts with a word is searched for much faster. */
  private static final List<Pattern> SIGNS =
      Stream.of("with" + ATTRIBUTES, "assert" + ATTRIBUTES, "using" + SyntaxTree.DECLARATOR)
          .map(Pattern::compile)
          .toList();

  /** The first choice steps over a block comment, which swc erases too. */
  private static final Pattern EXPORTED_TYPE =
      Pattern.compile(
          "(?s)[\\n;}][ \\t]*+(?:/\\*.*?\\*/|"
              + "export\\s+(?:declare\\s+)?(?:interface|type)\\s+([\\w$]+)(?=[\\s<={]))");

  private ModuleSyntax() {}

  /** A quick test that spares most scripts, which may be megabytes long, from a second parse. */
  static boolean mayNeedLowering(String code) {
    return SIGNS.stream().anyMatch(sign -> sign.matcher(code).find());
  }

  /**
   * Finds TypeScript, of which not every machine can make a tree. A match that is still in the
   * transpiled code was only text.
   */
  static List<MatchResult> erased(Pattern pattern, String source, String code) {
    Multiset<String> kept = HashMultiset.create();
    pattern.matcher(code).results().forEach(it -> kept.add(it.group()));
    return pattern.matcher(source).results().filter(it -> !kept.remove(it.group())).toList();
  }

  static String lower(SyntaxTree tree) {
    moveAttributes(tree);
    replaceModuleAssignments(tree);
    UsingDeclarations.lower(tree);
    return tree.edited();
  }

  /**
   * Exports nothing under the name of each type that the TypeScript source exports. Bun lets
   * another file re-export such a name without saying that it is a type.
   */
  static String exportsOfTypes(SyntaxTree tree, String source) {
    Set<String> types = new LinkedHashSet<>();
    erased(EXPORTED_TYPE, "\n" + source, tree.code).forEach(it -> types.add(it.group(1)));
    types.remove(null);
    Module module = tree.module();
    Iterables.concat(module.getLocalExportEntries(), module.getIndirectExportEntries())
        .forEach(entry -> types.remove(entry.getExportName().toString()));
    String names = String.join(",$erasedType as ", types);
    return types.isEmpty() ? "" : "\n;var $erasedType;export{$erasedType as " + names + "};";
  }

  /**
   * Moves each import's {@code type} attribute into its specifier. GraalJS does not tell a file
   * system of attributes, and would refuse the JavaScript that is served for JSON and text.
   */
  private static void moveAttributes(SyntaxTree tree) {
    Module module = tree.module();
    module.getImports().forEach(it -> move(tree, it, it.getModuleSpecifier(), it.getAttributes()));
    module.getExports().forEach(it -> move(tree, it, it.getModuleSpecifier(), it.getAttributes()));
    for (CallNode call : tree.all(CallNode.class).keySet()) {
      if (call.isImport() && call.getArgs().size() > 1) {
        tree.insert(call.getFunction().getFinish(), "(" + ModuleLoader.LOADER + ".typed");
        tree.insert(call.getFinish(), ")");
      }
    }
  }

  private static void move(SyntaxTree tree, Node node, LiteralNode<?> from, Map<?, ?> attributes) {
    Object type = attributes.get(Strings.TYPE);
    if (type != null) {
      String specifier =
          from.getString() + (type.toString().equals("json") ? "" : TYPE_QUERY + type);
      tree.replace(from.getStart(), node.getFinish(), ModuleLoader.quote(specifier));
    }
  }

  /** Rewrites TypeScript's {@code import a = b} and {@code export = a}, which swc leaves in. */
  private static void replaceModuleAssignments(SyntaxTree tree) {
    String export = tree.root.isModule() ? "export default " : "module.exports =";
    for (Node statement : tree.root.getBody().getStatements()) {
      int start = statement.getStart();
      if (statement instanceof VarNode it
          && it.isConst()
          && tree.code.startsWith("import ", start)) {
        tree.replace(start, start + "import".length(), "const");
      } else if (statement instanceof ExpressionStatement it
          && it.getExpression().isAssignment()
          && tree.code.startsWith("export =", start)) {
        tree.replace(start, start + "export =".length(), export);
      }
    }
  }
}
