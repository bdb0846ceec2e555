package dev.pluginhost.config;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.platform.Environment;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * What a project's config says to and about its plugins.
 *
 * @param directory the project's directory
 * @param folders the config folders that may hold {@code plugins} and {@code tools}, global first;
 *     they need not exist
 * @param entries the configured plugins, lowest precedence first
 * @param policies in the order in which they apply
 * @param document the whole merged config, with every server in the flat 1.x shape under {@code
 *     mcp}
 * @param environment what the plugins see in place of the host's own
 */
public record PluginConfig(
    Path directory,
    List<Path> folders,
    List<PluginEntry> entries,
    List<Policy> policies,
    ObjectNode document,
    Settings settings,
    Optional<Environment> environment) {
  public PluginConfig(
      Path directory,
      List<Path> folders,
      List<PluginEntry> entries,
      List<Policy> policies,
      ObjectNode document,
      Settings settings) {
    this(directory, folders, entries, policies, document, settings, Optional.empty());
  }
}
