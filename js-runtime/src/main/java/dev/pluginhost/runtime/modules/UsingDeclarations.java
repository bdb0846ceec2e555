package dev.pluginhost.runtime.modules;

import com.google.common.base.Strings;
import java.util.Comparator;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Rewrites {@code using} declarations, which neither GraalJS nor swc does. The rest of the block
 * goes into a {@code try}, on the same lines. Those in the head of a loop are left to fail.
 */
final class UsingDeclarations {
  private static final Pattern QUICK = Pattern.compile("using +[\\w$]+ *=");
  private static final Pattern DECLARATION =
      Pattern.compile("(?<![\\w$.])(await +)?using +([\\w$]+) *=(?!=)");

  private UsingDeclarations() {}

  static boolean occurIn(String code) {
    return ModuleSyntax.foundAt(code, "using ", 0, QUICK)
        && DECLARATION.matcher(CodeMask.of(code)).find();
  }

  /** The code must end its statements with semicolons. */
  static String lower(String code) {
    if (!occurIn(code)) {
      return code;
    }
    String mask = CodeMask.of(code);
    SortedMap<Integer, String> insertions = new TreeMap<>(Comparator.reverseOrder());
    StringBuilder lowered = new StringBuilder(code);
    for (Matcher found = DECLARATION.matcher(mask); found.find(); ) {
      String name = found.group(2);
      String dispose =
          found.group(1) == null
              ? name + "?.[Symbol.dispose]();"
              : "if (%1$s != null) await (%1$s[Symbol.asyncDispose] ?? %1$s[Symbol.dispose]).call(%1$s);"
                  .formatted(name);
      lowered.replace(
          found.start(),
          found.start(2),
          Strings.padEnd("const", found.start(2) - found.start(), ' '));
      int blockEnd = end(mask, found.end(), false);
      int statementEnd = end(mask, found.end(), true);
      // A module's exports cannot stand in a try block.
      boolean guarded = blockEnd < mask.length() && statementEnd < blockEnd;
      insertions.merge(
          blockEnd,
          guarded ? "}finally{" + dispose + "}" : ";" + dispose,
          UsingDeclarations::inFront);
      if (guarded) {
        insertions.merge(statementEnd + 1, "try{", UsingDeclarations::inFront);
      }
    }
    insertions.forEach(lowered::insert);
    return lowered.toString();
  }

  /** Of two insertions at one place, the later belongs to the inner block. */
  private static String inFront(String earlier, String later) {
    return later + earlier;
  }

  /** Where the block, or the statement, that {@code from} lies in has its last character. */
  private static int end(String mask, int from, boolean ofStatement) {
    int depth = 0;
    for (int at = from; at < mask.length(); at++) {
      char c = mask.charAt(at);
      depth += c == '{' ? 1 : c == '}' ? -1 : 0;
      if (depth < 0 || (ofStatement && depth == 0 && c == ';')) {
        return at;
      }
    }
    return mask.length();
  }
}
