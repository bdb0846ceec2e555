package dev.pluginhost.upstream.supervisor;

import com.google.inject.AbstractModule;
import jakarta.inject.Singleton;

/** Binds the {@link Supervisors}. */
public final class SupervisorModule extends AbstractModule {
  @Override
  protected void configure() {
    bind(Supervisors.class).in(Singleton.class);
  }
}
