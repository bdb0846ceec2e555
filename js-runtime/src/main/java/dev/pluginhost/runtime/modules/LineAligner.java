package dev.pluginhost.runtime.modules;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.oracle.js.parser.ParserException;
import com.oracle.js.parser.ir.LiteralNode;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Breaks generated code into lines where its source was broken. Stack traces are then right as they
 * are, wherever a script reads or prints them, and no source map has to be kept.
 */
final class LineAligner {
  private static final Pattern MAPPINGS = Pattern.compile("\"mappings\"\\s*:\\s*\"([^\"]*)\"");
  private static final String BASE64 =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

  /** After these, a line break never ends a statement. */
  private static final String CONTINUES = "\n,;({[.&|?:=";

  /** The code at {@code offset} came from the source's {@code line}, counted from 0. */
  private record Anchor(int offset, int line) {}

  private LineAligner() {}

  /** The code must end its statements with semicolons and have no line comments. */
  static String align(String code, String sourceMap) {
    BitSet text = textIn(code);
    Matcher mappings = MAPPINGS.matcher(sourceMap);
    List<Anchor> anchors = mappings.find() ? anchors(code, mappings.group(1)) : List.of();
    anchors =
        inSourceOrder(anchors.stream().filter(it -> mayBreak(code, text, it.offset())).toList());

    StringBuilder aligned = new StringBuilder(code.length());
    int line = 0;
    int next = 0;
    for (int at = 0; at < code.length(); at++) {
      for (; next < anchors.size() && anchors.get(next).offset() == at; next++) {
        for (; line < anchors.get(next).line(); line++) {
          aligned.append('\n');
        }
      }
      char c = code.charAt(at);
      if (c == '\n' && text.get(at)) {
        line++;
      }
      aligned.append(c == '\n' && !text.get(at) ? ' ' : c);
    }
    return aligned.toString();
  }

  /** The positions in strings and in the text of templates, apart from each one's opening mark. */
  private static BitSet textIn(String code) {
    BitSet text = new BitSet();
    try {
      for (LiteralNode<?> literal : new SyntaxTree(code).all(LiteralNode.class).keySet()) {
        if (literal.isString() && literal.getStart() < literal.getFinish()) {
          text.set(literal.getStart() + 1, literal.getFinish());
        }
      }
    } catch (ParserException e) {
      // The loader reports it, once the lines are right.
    }
    return text;
  }

  private static boolean mayBreak(String code, BitSet text, int offset) {
    if (offset >= code.length() || text.get(offset)) {
      return false;
    }
    int before = offset - 1;
    while (before >= 0 && code.charAt(before) == ' ') {
      before--;
    }
    return before < 0 || CONTINUES.indexOf(code.charAt(before)) >= 0;
  }

  private static List<Anchor> anchors(String code, String mappings) {
    List<Anchor> anchors = new ArrayList<>();
    int lineStart = 0;
    int sourceLine = 0;
    for (String generatedLine : Splitter.on(';').split(mappings)) {
      int column = 0;
      for (String segment : Splitter.on(',').omitEmptyStrings().split(generatedLine)) {
        List<Integer> deltas = decode(segment);
        column += deltas.get(0);
        if (deltas.size() > 2) {
          sourceLine += deltas.get(2);
          anchors.add(new Anchor(lineStart + column, sourceLine));
        }
      }
      lineStart = code.indexOf('\n', lineStart) + 1;
    }
    return anchors;
  }

  /** Base64 digits of five bits and a continuation bit each; a number's lowest bit is its sign. */
  private static List<Integer> decode(String segment) {
    List<Integer> numbers = new ArrayList<>();
    int value = 0;
    int shift = 0;
    for (int i = 0; i < segment.length(); i++) {
      int digit = BASE64.indexOf(segment.charAt(i));
      value |= (digit & 31) << shift;
      shift += 5;
      if (digit < 32) {
        numbers.add((value & 1) == 0 ? value >>> 1 : -(value >>> 1));
        value = 0;
        shift = 0;
      }
    }
    return numbers;
  }

  /**
   * The longest run of anchors whose lines never go back. One piece of hoisted code would otherwise
   * push everything after it down to its own line.
   */
  private static List<Anchor> inSourceOrder(List<Anchor> anchors) {
    int[] lastOfLength = new int[anchors.size()];
    int[] previous = new int[anchors.size()];
    int longest = 0;
    for (int i = 0; i < anchors.size(); i++) {
      int low = 0;
      for (int high = longest; low < high; ) {
        int middle = (low + high) >>> 1;
        if (anchors.get(lastOfLength[middle]).line() <= anchors.get(i).line()) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      previous[i] = low == 0 ? -1 : lastOfLength[low - 1];
      lastOfLength[low] = i;
      longest = Math.max(longest, low + 1);
    }
    List<Anchor> run = new ArrayList<>();
    for (int i = longest == 0 ? -1 : lastOfLength[longest - 1]; i >= 0; i = previous[i]) {
      run.add(anchors.get(i));
    }
    return Lists.reverse(run);
  }
}
