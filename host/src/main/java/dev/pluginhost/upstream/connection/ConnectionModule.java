package dev.pluginhost.upstream.connection;

import com.google.inject.AbstractModule;
import jakarta.inject.Singleton;

/** Binds the {@link Connector}. */
public final class ConnectionModule extends AbstractModule {
  @Override
  protected void configure() {
    bind(Connector.class).in(Singleton.class);
  }
}
