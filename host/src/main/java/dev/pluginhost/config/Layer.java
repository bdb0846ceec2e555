package dev.pluginhost.config;

import static java.util.Objects.requireNonNull;

import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/**
 * One parsed source.
 *
 * @param base the folder from which its relative paths start
 */
record Layer(ConfigValue document, Path base) {
  static Optional<Layer> read(
      ConfigSources.Source source, Environment environment, Path directory, Findings findings)
      throws ConfigException {
    if (source instanceof ConfigSources.Source.Variable variable) {
      Optional<String> text =
          environment
              .get(variable.name())
              .map(
                  json ->
                      variable.key().map(key -> "{\"" + key + "\":" + json + "\n}").orElse(json));
      return parse(text, variable.name(), directory, environment, findings);
    }
    Path file = fileOf(source).orElseThrow();
    try {
      Optional<String> text =
          source instanceof ConfigSources.Source.Preferences
              ? ManagedPreferences.readAsJson(file)
              : ConfigText.read(file);
      return parse(text, file.toString(), requireNonNull(file.getParent()), environment, findings);
    } catch (IOException e) {
      throw new ConfigException(file + " cannot be read: " + Text.of(e));
    }
  }

  static Optional<Path> fileOf(ConfigSources.Source source) {
    if (source instanceof ConfigSources.Source.File file) {
      return Optional.of(file.path());
    }
    return source instanceof ConfigSources.Source.Preferences list
        ? Optional.of(list.path())
        : Optional.empty();
  }

  private static Optional<Layer> parse(
      Optional<String> text, String source, Path base, Environment environment, Findings findings)
      throws ConfigException {
    if (text.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new Layer(
            JsoncParser.parse(text.get(), source, new Substitutions(environment, base, findings)),
            base));
  }
}
