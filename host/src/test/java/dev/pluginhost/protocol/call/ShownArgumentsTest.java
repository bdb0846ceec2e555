package dev.pluginhost.protocol.call;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.base.json.Json;
import org.junit.jupiter.api.Test;

class ShownArgumentsTest {
  @Test
  void aLongArgumentIsCutVisiblyAndHidesNoOther() {
    String shown =
        ShownArguments.of(Json.object().put("content", "x".repeat(50_000)).put("path", "prod.db"));

    assertThat(shown).contains("[49002 more characters]").endsWith("\"path\":\"prod.db\"}");
  }

  @Test
  void whatFitsIsShownWhole() {
    String text = "x".repeat(9_000);

    assertThat(ShownArguments.of(Json.object().put("a", text))).contains(text);
  }

  @Test
  void invisibleCharactersAreSpelledOut() {
    assertThat(ShownArguments.of(Json.object().put("a", "pr" + (char) 0x200B + "od")))
        .isEqualTo("{\"a\":\"pr\\u200bod\"}");
  }
}
