package dev.pluginhost.config;

import com.google.inject.AbstractModule;
import com.google.inject.Provides;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Secrets;
import jakarta.inject.Singleton;

/** Binds the {@link Settings} that apply to the whole host. */
public final class ConfigModule extends AbstractModule {
  @Provides
  @Singleton
  static Settings hostSettings(Environment environment, Secrets secrets) {
    try {
      return new ConfigFiles(environment, secrets, environment.directory(), false)
          .load()
          .settings();
    } catch (ConfigException reportedByEachProject) {
      return Settings.DEFAULTS;
    }
  }
}
