package dev.pluginhost.plugin.js;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.Multibinder;
import dev.pluginhost.plugin.PluginLoader;
import dev.pluginhost.plugin.js.npm.NpmModule;
import dev.pluginhost.plugin.js.pool.PoolModule;
import jakarta.inject.Singleton;

/** Adds JavaScript and TypeScript plugins to the host. */
public final class JsModule extends AbstractModule {
  @Override
  protected void configure() {
    install(new PoolModule());
    install(new NpmModule());
    bind(JsServices.class).in(Singleton.class);
    bind(FixedPorts.class);
    bind(JsPluginLoader.class);
    Multibinder.newSetBinder(binder(), PluginLoader.class).addBinding().to(JsPluginLoader.class);
  }
}
