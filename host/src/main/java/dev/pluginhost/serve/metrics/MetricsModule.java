package dev.pluginhost.serve.metrics;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.Multibinder;
import dev.pluginhost.serve.http.HttpRoute;

/** Adds {@code GET /metrics}. */
public final class MetricsModule extends AbstractModule {
  @Override
  protected void configure() {
    Multibinder.newSetBinder(binder(), HttpRoute.Group.class).addBinding().to(MetricsRoute.class);
  }
}
