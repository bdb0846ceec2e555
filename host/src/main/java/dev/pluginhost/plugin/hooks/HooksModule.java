package dev.pluginhost.plugin.hooks;

import com.google.inject.AbstractModule;

/** Binds the factory of hook pipelines. */
public final class HooksModule extends AbstractModule {
  @Override
  protected void configure() {
    bind(HookPipeline.Factory.class).toInstance(HookPipeline::new);
  }
}
