package dev.pluginhost.base.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.IntNode;
import java.math.BigDecimal;

/**
 * Numbers that are written as they were read. Java would respell {@code 1e3} and {@code 0.0000001},
 * and has no exact number for {@code -0}. Each equals the plain node of its value.
 */
final class SpelledNumbers {
  static final JsonNode NEGATIVE_ZERO =
      new IntNode(0) {
        @Override
        public String asText() {
          return "-0";
        }
      };

  private SpelledNumbers() {}

  static JsonNode decimal(BigDecimal value, String spelling) {
    return new DecimalNode(value) {
      @Override
      public String asText() {
        return spelling;
      }
    };
  }
}
