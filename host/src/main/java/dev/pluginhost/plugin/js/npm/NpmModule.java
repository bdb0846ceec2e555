package dev.pluginhost.plugin.js.npm;

import com.google.inject.AbstractModule;
import jakarta.inject.Singleton;

/** Binds the cache of installed packages. */
public final class NpmModule extends AbstractModule {
  @Override
  protected void configure() {
    bind(PackageManager.class);
    bind(PackageCache.class).in(Singleton.class);
  }
}
