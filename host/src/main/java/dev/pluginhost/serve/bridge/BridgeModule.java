package dev.pluginhost.serve.bridge;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.Multibinder;
import dev.pluginhost.serve.endpoint.ProjectRequests;
import dev.pluginhost.serve.http.Admission;
import dev.pluginhost.serve.http.HttpRoute;
import jakarta.inject.Singleton;

/** Adds the routes of bridge scopes, and binds the {@link Demand} for the host. */
public final class BridgeModule extends AbstractModule {
  @Override
  protected void configure() {
    bind(BridgeScopes.class).in(Singleton.class);
    bind(Demand.class).in(Singleton.class);
    bind(Admission.class).to(Demand.class);
    Multibinder<HttpRoute.Group> routes = Multibinder.newSetBinder(binder(), HttpRoute.Group.class);
    routes.addBinding().to(BridgeRoutes.class);
    routes.addBinding().to(Demand.class);
    Multibinder.newSetBinder(binder(), HttpRoute.Observer.class).addBinding().to(Demand.class);
    Multibinder.newSetBinder(binder(), ProjectRequests.Finder.class)
        .addBinding()
        .to(BridgeScopes.class);
  }
}
