package dev.pluginhost.plugin.js;

import dev.pluginhost.plugin.js.npm.NpmSpec;
import java.nio.file.Path;

/** Where a plugin's code is. */
sealed interface PluginCode {
  /** A module, or the folder of a package. */
  record Local(Path path) implements PluginCode {}

  /** A module of a {@code tools} folder, whose exports are tools. */
  record Tools(Path file) implements PluginCode {}

  record Npm(NpmSpec spec) implements PluginCode {}

  /** An entry of the config that names nothing. */
  record Unusable(String reason) implements PluginCode {}
}
