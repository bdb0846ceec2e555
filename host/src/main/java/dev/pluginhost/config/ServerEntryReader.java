package dev.pluginhost.config;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.common.collect.Maps;
import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Text;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Checks one merged entry and turns it into a {@link Launch}. */
final class ServerEntryReader {
  private static final Map<String, Setting> TIMEOUT_SETTINGS =
      Map.of(
          "startup",
          Setting.STARTUP_TIMEOUT,
          "catalog",
          Setting.CATALOG_TIMEOUT,
          "execution",
          Setting.EXECUTION_TIMEOUT);
  private static final int SHORTEST_LIKELY_TIMEOUT = 1000;
  private static final Pattern HEADER_NAME = Pattern.compile("[!#$%&'*+.^_`|~0-9A-Za-z-]+");
  private static final Pattern NOT_IN_URI = Pattern.compile("[ \"<>\\\\^`{|}]|%(?![0-9A-Fa-f]{2})");

  private final String name;
  private final ConfigValue entry;
  private final Environment environment;
  private final Path directory;
  private final Findings findings;

  ServerEntryReader(
      String name, ConfigValue entry, Environment environment, Path directory, Findings findings) {
    this.name = name;
    this.entry = entry;
    this.environment = environment;
    this.directory = directory;
    this.findings = findings;
  }

  ServerConfig read(Settings inherited) {
    boolean enabled = entry.get("enabled").asFlag().orElse(true);
    try {
      return new ServerConfig.Valid(launch(inherited), enabled);
    } catch (ConfigException e) {
      return new ServerConfig.Invalid(name, enabled, Text.of(e));
    }
  }

  private Launch launch(Settings inherited) throws ConfigException {
    if (!entry.json().isObject()) {
      throw new ConfigException(entry.origin(), "server \"" + name + "\" must be an object");
    }
    checkOptions();
    if (entry.get("enabled").asFlag().orElse(true)) {
      new EntrySlips(name, entry, environment, findings).report();
    }
    Settings own = SettingsReader.read(entry.get("pluginHost"), inherited, true, findings);
    Settings settings =
        withTimeouts(
            own,
            ServerEntries.perPhase(entry.get("timeout")),
            "server \"" + name + "\": ",
            findings);
    boolean local = isLocal();
    Map<String, String> declared = texts(local ? "environment" : "headers");
    Endpoint endpoint = local ? local(declared) : remote(declared);
    List<String> secrets = EntrySecrets.of(endpoint, declared);
    findings.secrets.addAll(secrets);
    ArrayNode identity =
        Json.array()
            .add(entry.get(local ? "command" : "url").json())
            .add(endpoint.directory().toString());
    declared.forEach((key, value) -> identity.add(key).add(value));
    Protocol protocol = protocol();
    if (protocol != Protocol.LEGACY) {
      // A server may offer other tools in each era.
      identity.add(protocol.label());
    }
    return new Launch(
        name, endpoint, protocol, settings.forServer(), Json.digest(identity), secrets);
  }

  static Settings withTimeouts(
      Settings inherited, ConfigValue timeouts, String subject, Findings findings)
      throws ConfigException {
    if (timeouts.isPresent() && !timeouts.json().isObject()) {
      throw new ConfigException(
          timeouts.origin(),
          subject + "\"timeout\" must be milliseconds, or {startup, catalog, execution}");
    }
    Settings settings = inherited;
    for (String phase : ServerEntries.TIMEOUTS) {
      ConfigValue value = timeouts.get(phase);
      if (value.isPresent()) {
        long millis = value.asWhole().orElse(0);
        if (millis == 0) {
          throw new ConfigException(
              value.origin(), subject + "\"timeout\" must be a positive number of milliseconds");
        }
        if (millis < SHORTEST_LIKELY_TIMEOUT) {
          findings.warn(
              value.origin(),
              "%sa timeout of %d is in milliseconds; for %d seconds write %d"
                  .formatted(subject, millis, millis, millis * 1000));
        }
        settings =
            settings.with(requireNonNull(TIMEOUT_SETTINGS.get(phase)), Duration.ofMillis(millis));
      }
    }
    return settings;
  }

  private void checkOptions() throws ConfigException {
    for (String key : List.of("enabled", "disabled")) {
      if (entry.has(key) && entry.get(key).asFlag().isEmpty()) {
        throw fault(key, "must be true or false");
      }
    }
    if (entry.has("oauth")
        && !entry.get("oauth").json().isObject()
        && entry.get("oauth").asFlag().isEmpty()) {
      throw fault("oauth", "must be false or an object");
    }
  }

  private Protocol protocol() throws ConfigException {
    if (!entry.has("protocol")) {
      return Protocol.LEGACY;
    }
    return Protocol.labelled(entry.get("protocol").json().asText())
        .orElseThrow(() -> fault("protocol", "must be \"legacy\", \"auto\" or \"2026-07-28\""));
  }

  private boolean isLocal() throws ConfigException {
    if (!entry.has("type")) {
      if (entry.has("command") == entry.has("url")) {
        throw fault(
            "type", "is missing; give \"local\" with a \"command\", or \"remote\" with a \"url\"");
      }
      return entry.has("command");
    }
    return switch (entry.get("type").json().asText()) {
      case "local" -> true;
      case "remote" -> false;
      default -> throw fault("type", "must be \"local\" or \"remote\"");
    };
  }

  private Endpoint local(Map<String, String> variables) throws ConfigException {
    JsonNode written = entry.get("command").json();
    if (!written.isArray()
        || written.path(0).asText().isBlank()
        || !written.valueStream().allMatch(ServerEntryReader::isText)) {
      throw fault("command", "must be an array of strings that starts with the program");
    }
    if (variables.keySet().stream()
        .anyMatch(key -> key.isEmpty() || key.contains("=") || key.contains("\0"))) {
      throw fault("environment", "has a name that is empty or holds \"=\"");
    }
    if (entry.has("cwd") && !entry.get("cwd").json().isTextual()) {
      throw fault("cwd", "must be a string");
    }
    try {
      Path cwd =
          entry.has("cwd")
              ? environment.resolve(directory, entry.get("cwd").json().asText())
              : directory;
      return new Endpoint.Local(
          written.valueStream().map(JsonNode::asText).toList(),
          cwd,
          environment.with(variables).variables());
    } catch (InvalidPathException e) {
      throw fault("cwd", "is not a path: " + e.getReason());
    }
  }

  private Endpoint remote(Map<String, String> headers) throws ConfigException {
    for (Map.Entry<String, String> header : headers.entrySet()) {
      if (!HEADER_NAME.matcher(header.getKey()).matches()
          || header.getValue().strip().lines().count() > 1) {
        throw fault(
            "headers",
            "\"" + header.getKey() + "\" is not a header name, or its value holds a line break");
      }
    }
    try {
      // OpenCode's URL parser escapes what java.net.URI refuses.
      String written = entry.get("url").json().asText().strip();
      URI url =
          new URI(
              NOT_IN_URI
                  .matcher(written)
                  .replaceAll(found -> "%%%02X".formatted((int) found.group().charAt(0))));
      if (url.getScheme() == null || url.isOpaque()) {
        throw fault("url", "must be an absolute URL, such as https://example.com/mcp");
      }
      return new Endpoint.Remote(
          url,
          Maps.transformValues(headers, String::strip),
          directory,
          name,
          OAuthSettingsReader.read(name, entry.get("oauth"), findings),
          NetworkVariables.in(environment));
    } catch (URISyntaxException e) {
      throw fault("url", "is not a URL: " + e.getReason());
    }
  }

  private Map<String, String> texts(String key) throws ConfigException {
    if (entry.has(key) && !entry.get(key).json().isObject()) {
      throw fault(key, "must be an object of strings");
    }
    Map<String, String> texts = new TreeMap<>();
    for (Map.Entry<String, ConfigValue> field : entry.get(key).fields().entrySet()) {
      ConfigValue value = field.getValue();
      if (isText(value.json())) {
        texts.put(field.getKey(), value.json().asText());
      } else if (value.isPresent()) {
        throw new ConfigException(
            value.origin(),
            "server \"%s\": \"%s.%s\" must be a string".formatted(name, key, field.getKey()));
      }
    }
    return texts;
  }

  /** A number or boolean counts, since people write {@code "PORT": 8080}. */
  private static boolean isText(JsonNode value) {
    return value.isValueNode() && !value.isNull() && !value.asText().contains("\0");
  }

  private ConfigException fault(String key, String problem) {
    return new ConfigException(
        entry.get(key).origin(), "server \"%s\": \"%s\" %s".formatted(name, key, problem));
  }
}
