package dev.pluginhost.serve.conversation;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.Multibinder;
import dev.pluginhost.project.ProjectObserver;
import dev.pluginhost.serve.http.HttpRoute;
import jakarta.inject.Singleton;

/** Binds the routes for agents' hooks, and the conversations that they keep. */
public final class ConversationModule extends AbstractModule {
  @Override
  protected void configure() {
    bind(GateFiles.class).in(Singleton.class);
    bind(HookQuestions.class).in(Singleton.class);
    bind(Conversations.class).in(Singleton.class);
    Multibinder.newSetBinder(binder(), ProjectObserver.class).addBinding().to(Conversations.class);
    Multibinder.newSetBinder(binder(), HttpRoute.Group.class).addBinding().to(HookRoutes.class);
  }
}
