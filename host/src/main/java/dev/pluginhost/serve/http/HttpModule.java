package dev.pluginhost.serve.http;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.Multibinder;
import jakarta.inject.Singleton;

/** Binds the {@link HttpServer}. Other modules add their {@link HttpRoute.Group}s. */
public final class HttpModule extends AbstractModule {
  private final HttpOptions options;

  public HttpModule(HttpOptions options) {
    this.options = options;
  }

  @Override
  protected void configure() {
    bind(HttpOptions.class).toInstance(options);
    bind(HttpServer.class).in(Singleton.class);
    Multibinder.newSetBinder(binder(), Grant.Issuer.class);
    Multibinder.newSetBinder(binder(), HttpRoute.Observer.class);
    Multibinder.newSetBinder(binder(), HttpRoute.Group.class).addBinding().to(HealthRoute.class);
  }
}
