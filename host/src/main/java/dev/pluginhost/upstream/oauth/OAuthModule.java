package dev.pluginhost.upstream.oauth;

import com.google.inject.AbstractModule;
import jakarta.inject.Singleton;

/** Binds the {@link Logins}, and what makes and uses them. */
public final class OAuthModule extends AbstractModule {
  @Override
  protected void configure() {
    bind(Logins.class).in(Singleton.class);
    bind(HostLogins.class).in(Singleton.class);
    bind(Authorizer.class).in(Singleton.class);
  }
}
