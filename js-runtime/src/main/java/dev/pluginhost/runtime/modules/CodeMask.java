package dev.pluginhost.runtime.modules;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Set;

/**
 * Hides what is not code, so that a pattern can search a script without parsing it. The mask is as
 * long as the script: comments become spaces, and the inside of each literal becomes {@link #TEXT}.
 */
final class CodeMask {
  static final char TEXT = '\0';

  private static final Set<String> BEFORE_EXPRESSION =
      Set.of(
          "return",
          "typeof",
          "case",
          "in",
          "of",
          "do",
          "else",
          "void",
          "throw",
          "yield",
          "await",
          "delete",
          "instanceof",
          "default");
  private static final Set<String> BEFORE_CONDITION = Set.of("if", "while", "for");

  private final char[] text;

  /** For each open brace, whether it opened an expression inside a template. */
  private final Deque<Boolean> braces = new ArrayDeque<>();

  /** For each open parenthesis, whether a statement follows its end. */
  private final Deque<Boolean> parentheses = new ArrayDeque<>();

  private int at;
  private int lastCode = -1;
  private boolean closedCondition;

  private CodeMask(String source) {
    text = source.toCharArray();
  }

  static String of(String source) {
    CodeMask mask = new CodeMask(source);
    while (mask.at < mask.text.length) {
      mask.step();
    }
    return new String(mask.text);
  }

  private void step() {
    char c = text[at];
    if (Character.isWhitespace(c)) {
      at++;
      return;
    }
    if (c == '/' && (peek(1) == '/' || peek(1) == '*')) {
      comment();
      return;
    }
    switch (c) {
      case '"', '\'' -> quoted(c);
      case '`' -> template();
      case '/' -> {
        if (expectsExpression()) {
          regularExpression();
        }
      }
      case '(' -> parentheses.push(BEFORE_CONDITION.contains(lastWord()));
      case ')' -> closedCondition = !parentheses.isEmpty() && parentheses.pop();
      case '{' -> braces.push(false);
      case '}' -> {
        if (!braces.isEmpty() && braces.pop()) {
          template();
        }
      }
      default -> {}
    }
    lastCode = at++;
  }

  private void comment() {
    boolean block = peek(1) == '*';
    int start = at;
    at += 2;
    while (at < text.length && !(block ? peek(0) == '*' && peek(1) == '/' : peek(0) == '\n')) {
      at++;
    }
    at = Math.min(text.length, block ? at + 2 : at);
    Arrays.fill(text, start, at, ' ');
  }

  // Each literal is entered on its opening character and left on its closing one.

  private void quoted(char quote) {
    at++;
    while (at < text.length && text[at] != quote && text[at] != '\n') {
      hide();
    }
  }

  private void template() {
    at++;
    while (at < text.length && text[at] != '`') {
      if (text[at] == '$' && peek(1) == '{') {
        braces.push(true);
        text[at++] = TEXT;
        return;
      }
      hide();
    }
  }

  private void regularExpression() {
    at++;
    boolean inClass = false;
    while (at < text.length && text[at] != '\n' && (inClass || text[at] != '/')) {
      inClass = text[at] == '[' || (inClass && text[at] != ']');
      hide();
    }
  }

  private void hide() {
    int length = text[at] != '\\' ? 1 : peek(1) == '\r' && peek(2) == '\n' ? 3 : 2;
    int end = Math.min(text.length, at + length);
    Arrays.fill(text, at, end, TEXT);
    at = end;
  }

  /** Tells the start of a regular expression from a division, by what stands before the slash. */
  private boolean expectsExpression() {
    if (lastCode < 0) {
      return true;
    }
    char last = text[lastCode];
    if (Character.isJavaIdentifierPart(last)) {
      return BEFORE_EXPRESSION.contains(lastWord());
    }
    return switch (last) {
      case ')' -> closedCondition;
      case ']', '"', '\'', '`' -> false;
      case '+', '-' -> lastCode == 0 || text[lastCode - 1] != last;
      default -> true;
    };
  }

  /** The keyword or name just read; empty if there is none, or if it names a property. */
  private String lastWord() {
    int start = lastCode + 1;
    while (start > 0
        && text[start - 1] != TEXT
        && Character.isJavaIdentifierPart(text[start - 1])) {
      start--;
    }
    return start > 0 && text[start - 1] == '.' ? "" : new String(text, start, lastCode + 1 - start);
  }

  private char peek(int ahead) {
    return at + ahead < text.length ? text[at + ahead] : TEXT;
  }
}
