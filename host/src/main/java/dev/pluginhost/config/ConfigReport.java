package dev.pluginhost.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Ascii;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Secrets;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Lists a merged config value by value, for a person to read and to share. It goes by the text
 * alone, so an entry that is malformed or misspelt gives away no more than a good one.
 */
final class ConfigReport {
  /** Any variable or header may be a credential, whatever its name. */
  private static final Pattern VARIABLES_OR_HEADERS = Pattern.compile("(?i)env.*|.*headers?|-H");

  /** Their keys name servers and tools, which may well hold a word like "token". */
  private static final Set<String> KEYED_BY_NAME = Set.of("mcp", "permission", "tools");

  /** What is left of a credential that was kept out of the file. */
  private static final Pattern NO_SECRET = Pattern.compile("(?i)(bearer|basic|token)? *");

  private final Secrets secrets;
  private final ArrayNode rows = Json.array();

  private ConfigReport(Secrets secrets) {
    this.secrets = secrets;
  }

  static ArrayNode of(ConfigValue document, Secrets secrets) {
    ConfigReport report = new ConfigReport(secrets);
    document
        .fields()
        .forEach((key, value) -> report.addRows(key, value, holdsSecrets(key, value.json())));
    return report.rows;
  }

  private void addRows(String path, ConfigValue value, boolean secret) {
    if (value.fields().isEmpty()) {
      rows.addObject()
          .put("key", secrets.mask(path))
          .<ObjectNode>set("value", masked(value.json(), secret))
          .put("origin", value.origin().toString());
    }
    boolean names = KEYED_BY_NAME.contains(path) || path.startsWith("permission.");
    value
        .fields()
        .forEach(
            (key, child) ->
                addRows(
                    path + "." + key,
                    child,
                    secret || (!names && holdsSecrets(key, child.json()))));
  }

  private JsonNode masked(JsonNode value, boolean secret) {
    if (value.isArray()) {
      ArrayNode items = Json.array();
      String previous = "";
      for (JsonNode item : value) {
        items.add(
            masked(
                item, secret || holdsSecrets(EntrySecrets.flagOf(item.asText(), previous), item)));
        previous = item.asText();
      }
      return items;
    }
    if (value.isObject()) {
      ObjectNode fields = Json.object();
      value.forEachEntry(
          (key, child) -> fields.set(key, masked(child, secret || holdsSecrets(key, child))));
      return fields;
    }
    if (value.isTextual() || (secret && value.isNumber())) {
      return TextNode.valueOf(masked(SubstitutedText.asWritten(value), secret));
    }
    return value;
  }

  private String masked(String text, boolean secret) {
    if (secret) {
      String literal = Substitutions.PLACEHOLDER.matcher(text).replaceAll("");
      return NO_SECRET.matcher(literal).matches() ? text : Secrets.MASK;
    }
    // Here a secret is masked however short it is.
    String masked = text;
    for (String found : Secrets.in("", text)) {
      masked = masked.replace(found, Secrets.MASK);
    }
    return secrets.mask(masked);
  }

  private static boolean holdsSecrets(String key, JsonNode value) {
    boolean countOfTokens = value.isNumber() && Ascii.toLowerCase(key).endsWith("tokens");
    return VARIABLES_OR_HEADERS.matcher(key).matches()
        || (Secrets.isSecretName(key) && !countOfTokens);
  }
}
