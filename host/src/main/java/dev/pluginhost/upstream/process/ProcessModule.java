package dev.pluginhost.upstream.process;

import com.google.inject.AbstractModule;
import jakarta.inject.Singleton;

/** Binds {@link ChildProcesses}. */
public final class ProcessModule extends AbstractModule {
  @Override
  protected void configure() {
    bind(ChildProcesses.class).in(Singleton.class);
  }
}
