package dev.pluginhost.serve.activity;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.base.platform.Text;
import java.util.Iterator;
import java.util.Map;
import java.util.function.Consumer;

/** The beginning of a call's arguments, without secrets. Its cost does not grow with their size. */
final class ArgumentPreview {
  static final int LENGTH = 500;

  /** A text is cut this far beyond what is shown, so that a secret at the edge is still whole. */
  private static final int MASKED_LENGTH = LENGTH + 16_384;

  private final Secrets secrets;
  private final StringBuilder text = new StringBuilder();

  private ArgumentPreview(Secrets secrets) {
    this.secrets = secrets;
  }

  static String of(JsonNode arguments, Secrets secrets) {
    ArgumentPreview preview = new ArgumentPreview(secrets);
    preview.append(arguments);
    return Text.shorten(preview.text.toString(), LENGTH);
  }

  private void append(JsonNode value) {
    if (value.isObject()) {
      appendAll('{', value.properties(), this::appendField, '}');
    } else if (value.isArray()) {
      appendAll('[', value, this::append, ']');
    } else if (value.isTextual()) {
      appendText(value.asText());
    } else {
      text.append(secrets.mask(value.asText()));
    }
  }

  private <T> void appendAll(char open, Iterable<T> items, Consumer<T> appendOne, char close) {
    text.append(open);
    for (Iterator<T> rest = items.iterator(); rest.hasNext() && text.length() <= LENGTH; ) {
      appendOne.accept(rest.next());
      text.append(rest.hasNext() ? ", " : "");
    }
    text.append(close);
  }

  private void appendField(Map.Entry<String, JsonNode> field) {
    appendText(field.getKey());
    text.append(": ");
    if (Secrets.isSecretName(Text.shorten(field.getKey(), LENGTH))) {
      appendText(Secrets.MASK);
    } else {
      append(field.getValue());
    }
  }

  private void appendText(String value) {
    String masked = secrets.mask(Text.shorten(value, MASKED_LENGTH));
    text.append(TextNode.valueOf(Text.shorten(masked, LENGTH)));
  }
}
