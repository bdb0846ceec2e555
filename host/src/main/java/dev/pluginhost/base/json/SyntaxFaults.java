package dev.pluginhost.base.json;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Says what is wrong with a JSON text to the person who wrote it. Jackson speaks to programmers,
 * and quotes input that may be a secret.
 */
final class SyntaxFaults {
  private record Kind(Pattern jacksons, String plain) {
    Kind(String jacksons, String plain) {
      this(Pattern.compile(jacksons), plain);
    }
  }

  /** The first that fits counts. */
  private static final List<Kind> KINDS =
      List.of(
          new Kind("^There is more text|^Trailing token", "there is more text after the value"),
          new Kind("exponent is too large", "a number's exponent is too large"),
          new Kind("end-of-input in a comment", "a comment is not closed"),
          new Kind("end-of-input", "it ends too early; a quote, brace or bracket is not closed"),
          new Kind("^Invalid UTF", "it is not valid Unicode text"),
          new Kind("comma to separate", "expected a comma, or a closing brace or bracket"),
          new Kind("to start field name", "expected a key in double quotes"),
          new Kind("colon to separate", "expected a colon after the key"),
          new Kind("character escape", "a backslash in text must be written twice"),
          new Kind(
              "^Illegal unquoted character",
              "a closing quote is missing, or text holds a line break or tab that is not escaped"),
          new Kind("close marker", "a closing brace or bracket does not match the opening one"),
          new Kind("(?i)numeric value|number", "a number is malformed"),
          new Kind("for a comment", "a comment starts with // or /*"),
          new Kind("comment", "comments are not allowed here"));

  private static final Pattern NO_VALUE =
      Pattern.compile("^Unrecognized token|^Non-standard token|(?i:expected a (valid )?value)");

  private SyntaxFaults() {}

  static String describe(JsonProcessingException failure) {
    String message = String.valueOf(failure.getOriginalMessage());
    if (failure instanceof StreamConstraintsException) {
      return message.replaceFirst(
          "^(?:Document )?(.*) exceeds the maximum allowed \\((\\d+).*",
          "$1 is over the limit of $2");
    }
    // Before the others, since these messages list every kind of value.
    if (NO_VALUE.matcher(message).find()) {
      return "expected a value; text needs double quotes";
    }
    return KINDS.stream()
        .filter(kind -> kind.jacksons().matcher(message).find())
        .map(Kind::plain)
        .findFirst()
        .orElse("a character is out of place");
  }
}
