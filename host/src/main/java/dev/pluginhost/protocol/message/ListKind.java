package dev.pluginhost.protocol.message;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The four lists that a server may have. */
public enum ListKind {
  TOOLS("tools/list", "tools", "tools", "name"),
  PROMPTS("prompts/list", "prompts", "prompts", "name"),
  RESOURCES("resources/list", "resources", "resources", "uri"),
  TEMPLATES("resources/templates/list", "resourceTemplates", "resources", "uriTemplate");

  private static final Map<String, ListKind> BY_METHOD =
      Maps.uniqueIndex(List.of(values()), kind -> kind.method);

  public final String method;

  /** The field of the result that holds the items. */
  public final String field;

  public final String capability;

  /** The field that tells one item from another. */
  public final String key;

  ListKind(String method, String field, String capability, String key) {
    this.method = method;
    this.field = field;
    this.capability = capability;
    this.key = key;
  }

  public static Optional<ListKind> listedBy(String method) {
    return Optional.ofNullable(BY_METHOD.get(method));
  }

  public String changeNotification() {
    return "notifications/" + capability + "/list_changed";
  }

  /** Its switch in the filter of {@code subscriptions/listen}. */
  public String changeFilter() {
    return capability + "ListChanged";
  }
}
