package dev.pluginhost.runtime.modules;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CodeMaskTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '§',
      textBlock =
          """
          a('x\\'y', "z") => a('~~~~', "~")
          a /* ' */ + b => a         + b
          `a${b + `c${{d}}`}e` => `~~{b + `~~{{d}}`}~`
          x = /['/]/g.test(y) => x = /~~~~/g.test(y)
          a / b / c => a / b / c
          f(a) / b++ / c.in / 'd' => f(a) / b++ / c.in / '~'
          if (a) /'/.test(b) => if (a) /~/.test(b)
          return /`/ => return /~/
          'open => '~~~~
          """)
  void hidesCommentsAndTheInsideOfLiterals(String code, String mask) {
    assertThat(CodeMask.of(code).replace(CodeMask.TEXT, '~')).isEqualTo(mask);
  }
}
