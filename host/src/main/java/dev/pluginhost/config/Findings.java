package dev.pluginhost.config;

import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Set;

/** What reading a config turns up beside its values. */
final class Findings {
  final Set<String> warnings = new LinkedHashSet<>();

  /** Files that {@code {file:}} names, whether they exist or not. */
  final Set<Path> files = new LinkedHashSet<>();

  final Set<String> secrets = new LinkedHashSet<>();

  /** Variables that {@code {env:}} names, whether they are set or not. */
  final Set<String> variables = new LinkedHashSet<>();

  void warn(Origin origin, String problem) {
    warnings.add(origin + ": " + problem);
  }
}
