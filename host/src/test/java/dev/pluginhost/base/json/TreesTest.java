package dev.pluginhost.base.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TreesTest {
  private static final JsonMapper JACKSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"a\":[[],{},[{\"b\":null}]],\"\":{\"c\":[true,false]},\"a2\":\"é😀\\n\\ud800\"}",
        "[0,-1,2147483648,9223372036854775808,1.10,1E+400,-2.5E-7]",
        "{\"twice\":1,\"twice\":2}",
        " 7 ",
        "null"
      })
  void readsAndWritesAsAnObjectMapperDoes(String text) throws IOException {
    JsonNode expected = JACKSON.readTree(text);

    assertThat(Json.parse(text.getBytes(UTF_8))).isEqualTo(expected);
    assertThat(Json.bytes(Json.parse(text))).isEqualTo(JACKSON.writeValueAsBytes(expected));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[1.0,1e400,-1E400,1e-400,-0,-0.0,0,0.0000001,1E2,1e+2,0.1000000000000000055511151231257827]",
        "{\"b\":1,\"2\":2,\"1\":3,\"__proto__\":{},\"\\uD800\":\"\\uDC00\\uD800x\",\"a\\uDC00\":0}",
        "{\"\\uDC00\":0}",
        "{\"\\uD800\\n\":0}",
        "{\"\\uD800\\uD800\":0}"
      })
  void writesWhatItRead(String text) throws IOException {
    assertThat(new String(Json.bytes(Json.parse(text.getBytes(UTF_8))), UTF_8)).isEqualTo(text);
  }

  @Test
  void refusesANumberWithTooManyDigits() throws IOException {
    String longest = "9".repeat(Json.MAX_NUMBER_DIGITS);

    assertThat(Json.parse(longest).asText()).isEqualTo(longest);
    assertThatThrownBy(() -> Json.parse(longest + "9")).hasMessageContaining("10000");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{", "[1", "{\"a\"", "{\"a\":}", "[}", "]", "1 2", "{}x", "1e9999999999"})
  void refusesWhatIsNotOneValue(String text) {
    assertThatThrownBy(() -> Json.parse(text)).isInstanceOf(IOException.class);
  }
}
