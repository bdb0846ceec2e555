package dev.pluginhost.config;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class WildcardTest {
  @Provide
  Arbitrary<String> words() {
    return Arbitraries.strings().withChars("ab*?").ofMaxLength(6);
  }

  @Property(seed = "5", tries = 2000)
  void agreesWithARegularExpression(@ForAll("words") String pattern, @ForAll("words") String text) {
    assertThat(Wildcard.matches(pattern, text))
        .isEqualTo(text.matches(pattern.replace("?", ".").replace("*", ".*")));
  }
}
