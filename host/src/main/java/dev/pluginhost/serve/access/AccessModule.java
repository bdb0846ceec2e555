package dev.pluginhost.serve.access;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.Multibinder;
import dev.pluginhost.serve.http.Grant;

/** Makes the host accept {@link NamedTokens}. */
public final class AccessModule extends AbstractModule {
  @Override
  protected void configure() {
    Multibinder.newSetBinder(binder(), Grant.Issuer.class).addBinding().to(NamedTokens.class);
  }
}
