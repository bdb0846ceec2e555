package dev.pluginhost.serve.activity;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.Multibinder;
import dev.pluginhost.project.ProjectObserver;
import jakarta.inject.Singleton;

/** Binds the {@link Activity}, and has every project report to it. */
public final class ActivityModule extends AbstractModule {
  @Override
  protected void configure() {
    bind(Activity.class).in(Singleton.class);
    Multibinder.newSetBinder(binder(), ProjectObserver.class).addBinding().to(Activity.class);
  }
}
