package dev.pluginhost.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.LongNode;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Reads a {@code pluginHost} object. A bad value gets a warning, and the inherited one stays. */
final class SettingsReader {
  private static final Map<String, Setting> BY_KEY =
      Arrays.stream(Setting.values())
          .collect(Collectors.toUnmodifiableMap(Setting::key, setting -> setting));

  private SettingsReader() {}

  static Settings read(
      ConfigValue written, Settings inherited, boolean inServerEntry, Findings findings) {
    if (written.isPresent() && !written.json().isObject()) {
      findings.warn(written.origin(), "\"pluginHost\" is ignored; it must be an object");
    }
    Settings settings = inherited;
    for (Map.Entry<String, ConfigValue> field : written.fields().entrySet()) {
      ConfigValue value = field.getValue();
      String ignored = "\"pluginHost." + field.getKey() + "\" is ignored; ";
      Setting setting = BY_KEY.get(field.getKey());
      if (setting == null) {
        findings.warn(
            value.origin(),
            ignored
                + Spelling.closest(field.getKey(), BY_KEY.keySet())
                    .map(key -> "did you mean \"" + key + "\"?")
                    .orElse("there is no such setting"));
      } else if (inServerEntry && setting.level() != Setting.Level.SERVER) {
        findings.warn(value.origin(), ignored + "it belongs at the top level");
      } else if (value.isPresent()) {
        Optional<JsonNode> accepted = accept(setting.type(), value);
        if (accepted.isPresent()) {
          settings = settings.with(setting, accepted.get());
        } else {
          findings.warn(value.origin(), ignored + "it must be " + expectation(setting.type()));
        }
      }
    }
    return settings;
  }

  private static Optional<JsonNode> accept(Setting.Type type, ConfigValue value) {
    if (type instanceof Setting.Type.Whole whole) {
      long number = value.asWhole().orElse(-1);
      return number >= whole.minimum() ? Optional.of(LongNode.valueOf(number)) : Optional.empty();
    }
    if (type instanceof Setting.Type.Choice choice) {
      return Optional.of(value.json()).filter(word -> choice.words().contains(word.asText()));
    }
    if (type instanceof Setting.Type.ChoiceByName byName) {
      Collection<ConfigValue> words =
          value.json().isObject() ? value.fields().values() : List.of(value);
      boolean valid = words.stream().allMatch(word -> accept(byName.choice(), word).isPresent());
      return valid ? Optional.of(value.json()) : Optional.empty();
    }
    return value.asFlag().map(BooleanNode::valueOf);
  }

  private static String expectation(Setting.Type type) {
    if (type instanceof Setting.Type.Whole whole) {
      return ("a whole number of at least " + whole.minimum() + " " + whole.unit()).strip();
    }
    if (type instanceof Setting.Type.ChoiceByName byName) {
      return expectation(byName.choice()) + ", or an object with one of those for each name";
    }
    return type instanceof Setting.Type.Choice choice
        ? "one of " + choice.words()
        : "true or false";
  }
}
