package dev.pluginhost.serve.dashboard;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.Multibinder;
import dev.pluginhost.serve.http.Grant;
import dev.pluginhost.serve.http.HttpRoute;
import jakarta.inject.Singleton;

/** Adds the dashboard's routes. */
public final class DashboardModule extends AbstractModule {
  @Override
  protected void configure() {
    bind(Passes.class).in(Singleton.class);
    Multibinder.newSetBinder(binder(), Grant.Issuer.class).addBinding().to(Passes.class);
    Multibinder.newSetBinder(binder(), HttpRoute.Group.class)
        .addBinding()
        .to(DashboardRoutes.class);
  }
}
