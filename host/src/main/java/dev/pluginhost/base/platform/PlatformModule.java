package dev.pluginhost.base.platform;

import com.google.inject.AbstractModule;
import jakarta.inject.Singleton;

/** Binds the machine that the host runs on. */
public final class PlatformModule extends AbstractModule {
  private final Environment environment;
  private final Secrets secrets;

  public PlatformModule(Environment environment, Secrets secrets) {
    this.environment = environment;
    this.secrets = secrets;
  }

  @Override
  protected void configure() {
    secrets.addAllIn(environment.variables());
    bind(Environment.class).toInstance(environment);
    bind(Secrets.class).toInstance(secrets);
    bind(HostIdentity.class).toInstance(new HostIdentity());
    bind(FileWatcher.class).in(Singleton.class);
    bind(Leftovers.class).in(Singleton.class);
  }
}
