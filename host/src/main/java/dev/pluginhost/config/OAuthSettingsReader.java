package dev.pluginhost.config;

import com.google.common.base.CaseFormat;
import com.google.common.collect.Sets;
import dev.pluginhost.base.platform.Urls;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Checks an entry's {@code oauth}, in the camel case of OpenCode 1 or the snake case of 2. */
final class OAuthSettingsReader {
  private static final Set<String> URLS =
      Set.of("redirect_uri", "auth_server_metadata_url", "client_metadata_url");
  private static final Set<String> KEYS =
      Sets.union(URLS, Set.of("client_id", "client_secret", "scope", "callback_port"));

  private OAuthSettingsReader() {}

  /** The settings with keys in snake case, or nothing if OAuth is off. */
  static Optional<Map<String, String>> read(String server, ConfigValue oauth, Findings findings)
      throws ConfigException {
    if (!oauth.asFlag().orElse(true)) {
      return Optional.empty();
    }
    Map<String, String> settings = new TreeMap<>();
    for (Map.Entry<String, ConfigValue> field : oauth.fields().entrySet()) {
      String key = CaseFormat.LOWER_CAMEL.to(CaseFormat.LOWER_UNDERSCORE, field.getKey());
      ConfigValue value = field.getValue();
      String subject = "server \"%s\": \"oauth.%s\" ".formatted(server, field.getKey());
      // A variable that is not set leaves an empty string.
      String text = value.isPresent() ? value.json().asText().strip() : "";
      if (!KEYS.contains(key)) {
        String hint =
            Spelling.closest(key, KEYS).map("; did you mean \"%s\"?"::formatted).orElse("");
        findings.warn(value.origin(), subject + "is ignored" + hint);
      } else if (value.json().isContainerNode() || value.json().isBoolean()) {
        throw new ConfigException(value.origin(), subject + "must be a string or a number");
      } else if (!text.isEmpty()) {
        Optional<String> problem = problemWith(key, text);
        if (problem.isPresent()) {
          throw new ConfigException(value.origin(), subject + problem.get());
        }
        settings.put(key, text);
      }
    }
    Optional.ofNullable(settings.get("client_secret")).ifPresent(findings.secrets::add);
    return Optional.of(settings);
  }

  private static Optional<String> problemWith(String key, String text) {
    if (key.equals("callback_port")
        && !(text.matches("[1-9][0-9]{0,4}") && Integer.parseInt(text) <= 0xFFFF)) {
      return Optional.of("must be a port, from 1 to 65535");
    }
    if (key.equals("client_metadata_url")
        && Urls.parse(text)
            .filter(url -> Urls.isSecure(url) && url.getRawPath().length() > 1)
            .isEmpty()) {
      return Optional.of("must be an https URL with a path");
    }
    return URLS.contains(key) && Urls.parse(text).isEmpty()
        ? Optional.of("must be an http or https URL")
        : Optional.empty();
  }
}
