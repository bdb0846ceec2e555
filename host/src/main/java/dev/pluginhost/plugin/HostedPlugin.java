package dev.pluginhost.plugin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.pluginhost.api.Plugin;
import dev.pluginhost.base.platform.FileStamp;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a plugin that runs in one of the host's own runtimes can tell beyond the public SPI. No
 * method may block. Call {@code contributionsChanged()} when an answer changes.
 */
public interface HostedPlugin extends Plugin {
  /** Why the plugin is down until the next call restarts it, or nothing while it runs. */
  default Optional<String> degradation() {
    return Optional.empty();
  }

  /** The hooks that it registered for things that only OpenCode itself does. */
  default List<String> hooksWithoutEffect() {
    return List.of();
  }

  default Optional<ChatHooks> chatHooks() {
    return Optional.empty();
  }

  /** The context class loader to run its code with, if not the host's. */
  default Optional<ClassLoader> classLoader() {
    return Optional.empty();
  }

  /**
   * Files that it has read or looked for, to be watched too, each with its {@link FileStamp} from
   * before it did. Also asked after a failed start.
   */
  default Map<Path, String> importedFiles() {
    return Map.of();
  }

  /** The names of the plugins that it is made of, where one file may hold several. */
  default List<String> parts() {
    return List.of();
  }

  /** Gives it the parts of an earlier version, before it starts. If one fails, the start must. */
  default void recallParts(List<String> parts) {}

  /** What it has learnt of itself, for the next start of the same version. It holds no secret. */
  default JsonNode notes() {
    return MissingNode.getInstance();
  }

  /** Gives it those notes before it starts, unless its files or options have changed since. */
  default void recallNotes(JsonNode notes) {}

  /** What runs it, and why. Also asked after a failed start. */
  default Optional<PluginStatus.Engine> engine() {
    return Optional.empty();
  }

  /** Whether it is not running, because it has nothing to do outside OpenCode. */
  default boolean isDormant() {
    return false;
  }

  /** The id that the plugin gave itself, which its status shows instead of the source's. */
  default Optional<String> declaredId() {
    return Optional.empty();
  }
}
