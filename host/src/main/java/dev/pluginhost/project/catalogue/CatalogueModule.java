package dev.pluginhost.project.catalogue;

import com.google.inject.AbstractModule;
import jakarta.inject.Singleton;

/** Binds the {@link CatalogueStore}. */
public final class CatalogueModule extends AbstractModule {
  @Override
  protected void configure() {
    bind(CatalogueStore.class).in(Singleton.class);
    bind(OldCatalogues.class).asEagerSingleton();
  }
}
