package dev.pluginhost.serve.hook;

import com.google.inject.AbstractModule;
import dev.pluginhost.serve.endpoint.LinkHooks;

/** Binds the hooks that agents call over a link. */
public final class HookModule extends AbstractModule {
  @Override
  protected void configure() {
    bind(LinkHooks.Factory.class).to(LinkedHooks.Services.class);
  }
}
