package dev.pluginhost.protocol.message;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import java.util.Arrays;
import java.util.List;

/** The keys and error codes of revision 2026-07-28. */
public final class Modern {
  private static final String PREFIX = "io.modelcontextprotocol/";

  public static final String VERSION = PREFIX + "protocolVersion";
  public static final String CLIENT_INFO = PREFIX + "clientInfo";
  public static final String CAPABILITIES = PREFIX + "clientCapabilities";
  public static final String LOG_LEVEL = PREFIX + "logLevel";
  public static final String SERVER_INFO = PREFIX + "serverInfo";
  public static final String SUBSCRIPTION = PREFIX + "subscriptionId";

  public static final String DISCOVER = "server/discover";
  public static final String LISTEN = "subscriptions/listen";
  public static final String ACKNOWLEDGED = "notifications/subscriptions/acknowledged";
  public static final String INPUT_REQUIRED = "input_required";

  public static final int HEADER_MISMATCH = -32020;
  public static final int MISSING_CAPABILITY = -32021;
  public static final int UNSUPPORTED_VERSION = -32022;

  /** The earlier revisions' code for a missing resource, which is now "invalid params". */
  public static final int LEGACY_RESOURCE_NOT_FOUND = -32002;

  private Modern() {}

  /**
   * A copy of params or a result without these keys in its {@code _meta}, or without one if that
   * leaves it empty.
   */
  public static ObjectNode withoutMeta(ObjectNode owner, String... keys) {
    if (!(owner.get("_meta") instanceof ObjectNode meta)
        || Arrays.stream(keys).noneMatch(meta::has)) {
      return owner;
    }
    ObjectNode copy = Json.object().setAll(owner);
    ObjectNode rest = meta.deepCopy().remove(List.of(keys));
    return rest.isEmpty() ? copy.without("_meta") : copy.set("_meta", rest);
  }

  /** A copy of params or a result with these entries in its {@code _meta}. */
  public static ObjectNode withMeta(ObjectNode owner, ObjectNode entries) {
    ObjectNode meta =
        owner.get("_meta") instanceof ObjectNode given
            ? Json.object().setAll(given)
            : Json.object();
    ObjectNode copy = Json.object().setAll(owner);
    return copy.set("_meta", meta.setAll(entries));
  }
}
