package dev.pluginhost.serve.endpoint;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.Multibinder;
import dev.pluginhost.serve.http.HttpRoute;
import jakarta.inject.Singleton;

/** Binds the {@link StdioEndpoint}. */
public final class EndpointModule extends AbstractModule {
  @Override
  protected void configure() {
    bind(AgentProtocol.class).in(Singleton.class);
    bind(ParkedCalls.class).in(Singleton.class);
    bind(StdioEndpoint.class).in(Singleton.class);
  }

  /** Adds the routes of the {@link HttpEndpoint}, for a host that listens. */
  public static final class Http extends AbstractModule {
    @Override
    protected void configure() {
      bind(ProjectRequests.class).in(Singleton.class);
      bind(Visitors.class).in(Singleton.class);
      Multibinder.newSetBinder(binder(), ProjectRequests.Finder.class);
      bind(HttpEndpoint.class).in(Singleton.class);
      Multibinder.newSetBinder(binder(), HttpRoute.Group.class).addBinding().to(HttpEndpoint.class);
      Multibinder.newSetBinder(binder(), HttpRoute.Group.class).addBinding().to(LinkEndpoint.class);
    }
  }
}
