package dev.pluginhost.base.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.base.Suppliers;
import java.util.List;
import java.util.function.Supplier;

/** An array that is sent often and never changed, and so is serialised once. */
@SuppressWarnings("unchecked") // ArrayNode's own deepCopy.
public final class SerializedArray extends ArrayNode {
  private final transient Supplier<byte[]> bytes = Suppliers.memoize(() -> Json.bytes(this));

  public SerializedArray(List<? extends JsonNode> items) {
    super(JsonNodeFactory.instance, List.copyOf(items));
  }

  /** The same instance each time. Do not change it. */
  public byte[] bytes() {
    return bytes.get();
  }
}
