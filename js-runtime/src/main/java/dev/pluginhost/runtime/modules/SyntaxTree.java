package dev.pluginhost.runtime.modules;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.oracle.js.parser.ErrorManager;
import com.oracle.js.parser.Parser;
import com.oracle.js.parser.ParserException;
import com.oracle.js.parser.ScriptEnvironment;
import com.oracle.js.parser.Source;
import com.oracle.js.parser.ir.Block;
import com.oracle.js.parser.ir.FunctionNode;
import com.oracle.js.parser.ir.LexicalContext;
import com.oracle.js.parser.ir.Module;
import com.oracle.js.parser.ir.Node;
import com.oracle.js.parser.ir.TemplateLiteralNode.TaggedTemplateLiteralNode;
import com.oracle.js.parser.ir.visitor.NodeVisitor;
import com.oracle.truffle.js.runtime.JSConfig;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * JavaScript as GraalJS's own parser reads it, and changes to it that move no line. Unlike swc,
 * that parser is there on every machine.
 */
final class SyntaxTree {
  static final String DECLARATOR = " +[\\p{L}\\w$]+ *=";

  /**
   * The keywords of {@code using a =}, {@code import a =} and {@code export =}, which the parser
   * does not know. It is given stand-ins of the same length, so positions hold for the real code.
   */
  private static final List<Pattern> UNKNOWN =
      List.of(
          Pattern.compile("await +using(?=" + DECLARATOR + ")"),
          Pattern.compile("using(?=" + DECLARATOR + ")"),
          Pattern.compile("import(?=" + DECLARATOR + ")"),
          Pattern.compile("export(?<![\\w$#]export)(?= =)"));

  private static final ScriptEnvironment LANGUAGE =
      ScriptEnvironment.builder()
          .ecmaScriptVersion(JSConfig.LatestECMAScriptVersion)
          .functionStatementBehavior(ScriptEnvironment.FunctionStatementBehavior.ACCEPT)
          .syntaxExtensions(false)
          .allowBigInt(true)
          .privateFieldsIn(true)
          .topLevelAwait(true)
          .importAttributes(true)
          .importAssertions(true)
          .build();

  private static final Module NO_MODULE =
      new Module(List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of());

  private record Edit(int start, int end, String text) {}

  final String code;
  final FunctionNode root;
  private final List<Edit> edits = new ArrayList<>();

  /**
   * Reads CommonJS, or else an ES module.
   *
   * @throws ParserException that of the reading which got further
   */
  SyntaxTree(String code) {
    this.code = code;
    String known = code;
    for (Pattern keyword : UNKNOWN) {
      known = keyword.matcher(known).replaceAll(it -> standIn(it.group()));
    }
    this.root = parse(known);
  }

  private static String standIn(String keyword) {
    return keyword.equals("export") ? "_xport" : Strings.padEnd("const", keyword.length(), ' ');
  }

  private static FunctionNode parse(String code) {
    try {
      return parser(code).parseFunctionBody(false, false);
    } catch (ParserException asCommonJs) {
      try {
        return parser(code).parseModule("");
      } catch (ParserException asModule) {
        throw asModule.getPosition() < asCommonJs.getPosition() ? asCommonJs : asModule;
      }
    }
  }

  private static Parser parser(String code) {
    return new Parser(LANGUAGE, Source.sourceFor("", code), new ErrorManager.ThrowErrorManager());
  }

  Module module() {
    return root.isModule() ? root.getModule() : NO_MODULE;
  }

  /** The nodes of a kind in the order of a walk, each with the block that it is in. */
  <T extends Node> Map<T, Block> all(Class<T> kind) {
    Map<T, Block> found = new LinkedHashMap<>();
    root.accept(
        new NodeVisitor<>(new LexicalContext()) {
          @Override
          protected boolean enterDefault(Node node) {
            if (kind.isInstance(node)) {
              found.put(kind.cast(node), lc.getCurrentBlock());
            }
            if (node instanceof TaggedTemplateLiteralNode template) {
              template.getRawStrings().forEach(text -> text.accept(this));
            }
            return true;
          }
        });
    return found;
  }

  void insert(int position, String text) {
    replace(position, position, text);
  }

  /** Changes at one position apply in the order given. */
  void replace(int start, int end, String text) {
    edits.add(new Edit(start, end, text));
  }

  String edited() {
    edits.sort(Comparator.comparingInt(Edit::start));
    StringBuilder result = new StringBuilder(code.length());
    int copied = 0;
    for (Edit edit : edits) {
      result.append(code, copied, edit.start()).append(edit.text());
      result.append(CharMatcher.is('\n').retainFrom(code.substring(edit.start(), edit.end())));
      copied = edit.end();
    }
    return result.append(code, copied, code.length()).toString();
  }
}
