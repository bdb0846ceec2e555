package dev.pluginhost.upstream.network;

import com.google.inject.AbstractModule;
import jakarta.inject.Singleton;

/** Binds the {@link WebClients}. */
public final class NetworkModule extends AbstractModule {
  @Override
  protected void configure() {
    bind(WebClients.class).in(Singleton.class);
  }
}
