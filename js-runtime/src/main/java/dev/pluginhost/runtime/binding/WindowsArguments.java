package dev.pluginhost.runtime.binding;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/**
 * Windows passes one command line, which each program splits for itself. The JDK only puts quotes
 * around an argument that has spaces and none yet, so the rest of the quoting is done here.
 */
final class WindowsArguments {
  /** Within quotes, these are all that cmd.exe still acts on. */
  private static final CharMatcher UNQUOTABLE = CharMatcher.anyOf("%\r\n");

  private static final Pattern PLAIN = Pattern.compile("[\\w@:./\\\\+-]+");

  private WindowsArguments() {}

  /** What to hand to {@link ProcessBuilder} so that the program gets exactly these arguments. */
  static List<String> of(List<String> command, boolean verbatim) throws SystemError {
    String program = command.get(0);
    if (!verbatim && program.matches("(?is).*\\.(cmd|bat)")) {
      return throughCmd(command);
    }
    List<String> words = new ArrayList<>(List.of(program));
    for (String argument : command.subList(1, command.size())) {
      if (!verbatim) {
        words.add(argument.contains("\"") ? quote(argument, "\\\"") : argument);
      } else if (argument.startsWith("\"") && argument.endsWith("\"")) {
        words.add(argument);
      } else {
        // In pieces, since the JDK would quote the whole.
        Splitter.on(' ').omitEmptyStrings().split(argument).forEach(words::add);
      }
    }
    return words;
  }

  /** A quote is doubled, which keeps cmd.exe's idea of what is quoted the same as the program's. */
  private static List<String> throughCmd(List<String> command) throws SystemError {
    StringJoiner line = new StringJoiner(" ", "\"", "\"");
    for (String word : command) {
      if (UNQUOTABLE.matchesAnyOf(word)) {
        throw new SystemError("EINVAL", "A batch file would act on a percent sign or a line break");
      }
      line.add(PLAIN.matcher(word).matches() ? word : quote(word, "\"\""));
    }
    // By its full path, since Windows would look in the working directory first.
    String cmd = requireNonNullElse(System.getenv("ComSpec"), "C:\\Windows\\System32\\cmd.exe");
    return List.of(cmd, "/d", "/v:off", "/s", "/c", line.toString());
  }

  /** Backslashes are special only before a quote, the closing one included. */
  private static String quote(String argument, String escapedQuote) {
    StringBuilder text = new StringBuilder("\"");
    int backslashes = 0;
    for (int i = 0; i < argument.length(); i++) {
      char c = argument.charAt(i);
      text.append(c == '"' ? "\\".repeat(backslashes) + escapedQuote : String.valueOf(c));
      backslashes = c == '\\' ? backslashes + 1 : 0;
    }
    return text.append("\\".repeat(backslashes)).append('"').toString();
  }
}
