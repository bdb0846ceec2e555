package dev.pluginhost.plugin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.api.Plugin;
import dev.pluginhost.config.PluginConfig;
import dev.pluginhost.config.PluginEntry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A plugin that was found and can be loaded. It is reloaded when its options or its files change.
 */
public interface PluginSource {
  /** The rank of what is on the class path, which comes before all that the config names. */
  int PROGRAM_RANK = -1;

  /** The name in messages and in {@code -id}: a file's name without extension, or a package's. */
  String id();

  PluginKind kind();

  Origin origin();

  /**
   * The place in the order that all plugins share; equal ranks go by location. Of two sources with
   * one origin the later counts.
   */
  int rank();

  ObjectNode options();

  /** The engine that the settings ask for, if they name one. Its change reloads the plugin. */
  default Optional<String> requestedEngine() {
    return Optional.empty();
  }

  /** The files whose change reloads the plugin. They need not exist. */
  List<Path> files();

  /**
   * How much longer than {@code pluginLoadTimeout} loading and starting may take, for installing
   * packages.
   */
  default Duration installAllowance() {
    return Duration.ZERO;
  }

  /**
   * What the plugin loaded from this very object is waiting for, for the status. It must not block.
   */
  default Optional<String> activity() {
    return Optional.empty();
  }

  /**
   * Makes a new instance, which the host then starts, and closes even if starting fails. It may
   * block; the thread is interrupted at the deadline.
   */
  Plugin load() throws Exception;

  /** The rank of a plugin found beneath {@code folder}, one of the config's folders. */
  static int rankOf(PluginConfig config, Path folder) {
    return config.folders().indexOf(folder);
  }

  /** The rank of a plugin that {@code entry} names. Entries come after all folders. */
  static int rankOf(PluginConfig config, PluginEntry entry) {
    return config.folders().size() + config.entries().lastIndexOf(entry);
  }
}
