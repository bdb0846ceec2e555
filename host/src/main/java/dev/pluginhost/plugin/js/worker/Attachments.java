package dev.pluginhost.plugin.js.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.runtime.binding.Binding;
import dev.pluginhost.runtime.binding.Exposed;
import java.io.IOException;
import java.util.List;

/** The large values of one message. They stay in Java until the script reads them. */
final class Attachments implements Binding {
  private final List<String> values;

  Attachments(List<String> values) {
    this.values = values;
  }

  @Exposed
  String json(int index) {
    return values.get(index);
  }

  @Exposed
  boolean isText(int index) {
    return json(index).startsWith("\"");
  }

  /** The string that an attachment is. Jackson reads it many times faster than GraalJS. */
  @Exposed
  String text(int index) throws IOException {
    return Json.parse(json(index)).asText();
  }

  /** A string as JSON. */
  @Exposed
  String quote(String text) {
    return new String(Json.bytes(TextNode.valueOf(text)), UTF_8);
  }
}
