package dev.pluginhost.upstream.transport;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.Multibinder;
import dev.pluginhost.api.transport.TransportProvider;
import dev.pluginhost.upstream.network.NetworkModule;
import dev.pluginhost.upstream.oauth.OAuthModule;
import dev.pluginhost.upstream.transport.http.HttpTransportProvider;
import dev.pluginhost.upstream.transport.stdio.StdioTransportProvider;
import jakarta.inject.Singleton;

/** Binds the set of built-in {@link TransportProvider}s, and what they need to reach a server. */
public final class TransportModule extends AbstractModule {
  @Override
  protected void configure() {
    install(new NetworkModule());
    install(new OAuthModule());
    Multibinder<TransportProvider> providers =
        Multibinder.newSetBinder(binder(), TransportProvider.class);
    providers.addBinding().to(StdioTransportProvider.class).in(Singleton.class);
    providers.addBinding().to(HttpTransportProvider.class).in(Singleton.class);
  }
}
