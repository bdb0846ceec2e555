package dev.pluginhost.project;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.FileWatcher;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.config.ConfigException;
import dev.pluginhost.config.ConfigSource;
import dev.pluginhost.config.ProjectConfig;
import dev.pluginhost.config.Setting;
import dev.pluginhost.config.Settings;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;

/**
 * A scope's last good config, and what was wrong with the reads since. Confined to the project's
 * queue.
 */
final class LiveConfig {
  private static final Logger log = MaskedLogger.of(LiveConfig.class);

  private final ConfigSource source;
  private final Path directory;
  private final FileWatcher watcher;
  private final Runnable onEdit;
  private volatile Optional<ProjectConfig> good = Optional.empty();
  private volatile Optional<String> fault = Optional.empty();
  private Set<String> warnings = Set.of();
  private FileWatcher.Watch watch = FileWatcher.Watch.NONE;

  LiveConfig(ConfigSource source, Path directory, FileWatcher watcher, Runnable onEdit) {
    this.source = source;
    this.directory = directory;
    this.watcher = watcher;
    this.onEdit = onEdit;
  }

  /** Reads the config again, and says whether that gave a good one. */
  boolean reload() {
    List<?> watched = watchedFor();
    // Watching starts before reading, or an edit between the two would be missed.
    watch();
    try {
      good = Optional.of(source.load());
      fault = Optional.empty();
    } catch (ConfigException e) {
      fault = Optional.of(Text.of(e));
      log.error(
          "{}; {}",
          fault.get(),
          good.isPresent()
              ? "the last good config stays"
              : directory + " is not served until this is mended");
      return false;
    }
    if (!watchedFor().equals(watched)) {
      reload();
    }
    return true;
  }

  /** What a read can change about the watch itself. */
  private List<?> watchedFor() {
    return List.of(
        source.files(),
        settings().duration(Setting.RELOAD_DELAY),
        settings().duration(Setting.RELOAD_DELAY_IF_EMPTY));
  }

  Optional<ProjectConfig> good() {
    return good;
  }

  Optional<String> fault() {
    return fault;
  }

  Settings settings() {
    return good.map(ProjectConfig::settings).orElse(Settings.DEFAULTS);
  }

  ConfigProblems problems() {
    return new ConfigProblems(warnings, fault);
  }

  /** Logs each warning once for as long as its cause lasts. */
  void warnOf(Set<String> current) {
    Sets.difference(current, warnings).forEach(warning -> log.warn("{}", warning));
    warnings = ImmutableSet.copyOf(current);
  }

  /** Completes when every edit so far has been reported. */
  CompletableFuture<Void> caughtUp() {
    return watch.caughtUp();
  }

  void close() {
    watch.cancel();
  }

  private void watch() {
    watch.cancel();
    Collection<Path> files = source.files();
    watch =
        watcher.watch(
            () -> files,
            settings().duration(Setting.RELOAD_DELAY),
            settings().duration(Setting.RELOAD_DELAY_IF_EMPTY),
            onEdit);
  }
}
