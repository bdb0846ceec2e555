package dev.pluginhost.plugin.js.pool;

import com.google.inject.AbstractModule;
import jakarta.inject.Singleton;

/** Binds the pool of workers. */
public final class PoolModule extends AbstractModule {
  @Override
  protected void configure() {
    bind(WorkerCommand.class);
    bind(ClassArchive.class).in(Singleton.class);
    bind(BunFinder.class).in(Singleton.class);
    bind(BunScripts.class).in(Singleton.class);
    bind(BunWorkers.class);
    bind(WorkerPool.class).in(Singleton.class);
  }
}
