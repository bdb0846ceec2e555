package dev.pluginhost.base.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchIOException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SyntaxFaultsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {secret: 1}        | expected a key in double quotes
          {"a": secret}      | expected a value; text needs double quotes
          {"a": 'secret'}    | expected a value; text needs double quotes
          {"a": NaN}         | expected a value; text needs double quotes
          {"a": 1 "b": 2}    | expected a comma, or a closing brace or bracket
          {"a" 1}            | expected a colon after the key
          {"a": "secret      | it ends too early; a quote, brace or bracket is not closed
          {"a": [1}          | a closing brace or bracket does not match the opening one
          {"a": "C:\\Users"} | a backslash in text must be written twice
          {"a": 01}          | a number is malformed
          {} {}              | there is more text after the value
          {/* c */}          | comments are not allowed here
          """)
  void aFaultIsToldInPlainWordsThatQuoteNothing(String json, String reason) {
    assertThat(reasonFor(json)).isEqualTo(reason);
  }

  @Test
  void aLimitIsNamedWithoutJacksonsClasses() {
    assertThat(reasonFor("[".repeat(501)))
        .isEqualTo("nesting depth (501) is over the limit of 500");
  }

  private static String reasonFor(String json) {
    return Json.reason(catchIOException(() -> Json.parse(json)));
  }
}
