package dev.pluginhost.serve.admin;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.Multibinder;
import dev.pluginhost.project.ProjectObserver;
import dev.pluginhost.serve.access.AccessModule;
import dev.pluginhost.serve.activity.ActivityModule;
import dev.pluginhost.serve.conversation.ConversationModule;
import dev.pluginhost.serve.dashboard.DashboardModule;
import dev.pluginhost.serve.hook.HookModule;
import dev.pluginhost.serve.http.HttpRoute;
import dev.pluginhost.serve.metrics.MetricsModule;

/** Adds the admin routes, and all else that serves whoever runs the host. */
public final class AdminModule extends AbstractModule {
  @Override
  protected void configure() {
    install(new AccessModule());
    install(new ActivityModule());
    install(new ConversationModule());
    install(new HookModule());
    install(new MetricsModule());
    install(new DashboardModule());
    Multibinder.newSetBinder(binder(), ProjectObserver.class)
        .addBinding()
        .to(OpenCodeFolders.Recorder.class);
    Multibinder<HttpRoute.Group> routes = Multibinder.newSetBinder(binder(), HttpRoute.Group.class);
    routes.addBinding().to(ServerRoutes.class);
    routes.addBinding().to(ProjectRoutes.class);
    routes.addBinding().to(ToolNamesRoute.class);
    routes.addBinding().to(CatalogueRoutes.class);
    routes.addBinding().to(HostRoutes.class);
    routes.addBinding().to(EnvironmentRoute.class);
    routes.addBinding().to(ReadinessRoute.class);
  }
}
