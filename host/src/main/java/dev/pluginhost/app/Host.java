package dev.pluginhost.app;

import com.google.common.collect.Lists;
import com.google.inject.Binder;
import com.google.inject.Guice;
import com.google.inject.Injector;
import com.google.inject.Module;
import com.google.inject.ProvisionException;
import com.google.inject.Stage;
import dev.pluginhost.base.concurrent.ConcurrentModule;
import dev.pluginhost.base.concurrent.Lifecycle;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.PlatformModule;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.config.ConfigModule;
import dev.pluginhost.plugin.PluginModule;
import dev.pluginhost.plugin.hooks.HooksModule;
import dev.pluginhost.plugin.jar.JavaPluginsModule;
import dev.pluginhost.plugin.js.JsModule;
import dev.pluginhost.project.ProjectModule;
import dev.pluginhost.project.Projects;
import dev.pluginhost.project.catalogue.CatalogueModule;
import dev.pluginhost.serve.admin.AdminModule;
import dev.pluginhost.serve.bridge.BridgeModule;
import dev.pluginhost.serve.endpoint.EndpointModule;
import dev.pluginhost.serve.http.HostRecord;
import dev.pluginhost.serve.http.HttpModule;
import dev.pluginhost.serve.http.HttpOptions;
import dev.pluginhost.serve.http.HttpServer;
import dev.pluginhost.upstream.connection.ConnectionModule;
import dev.pluginhost.upstream.process.ProcessModule;
import dev.pluginhost.upstream.supervisor.SupervisorModule;
import dev.pluginhost.upstream.transport.TransportModule;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** A host in this JVM. It opens no project and no port until it is asked to. */
public final class Host implements AutoCloseable {
  static {
    // Guice's generated classes need sun.misc.Unsafe, of which JDK 25 warns. Nothing here uses AOP.
    System.getProperties().putIfAbsent("guice_bytecode_gen_option", "DISABLED");
    // Nor is a stack trace for each binding worth its time.
    System.getProperties().putIfAbsent("guice_include_stack_traces", "OFF");
  }

  private final Injector injector;
  private final Lifecycle lifecycle;

  private Host(Injector injector, Lifecycle lifecycle) {
    this.injector = injector;
    this.lifecycle = lifecycle;
  }

  /** A host that listens if {@code http} is given, with {@code more} modules beside its own. */
  public static Host create(
      Environment environment, Secrets secrets, Optional<HttpOptions> http, Module... more) {
    Lifecycle lifecycle = new Lifecycle();
    List<Module> modules =
        Lists.newArrayList(
            Host::beStrict,
            new ConcurrentModule(lifecycle),
            new PlatformModule(environment, secrets),
            new ConfigModule(),
            new ProcessModule(),
            new TransportModule(),
            new ConnectionModule(),
            new SupervisorModule(),
            new CatalogueModule(),
            new PluginModule(),
            new JavaPluginsModule(),
            new JsModule(),
            new HooksModule(),
            new ProjectModule(),
            new EndpointModule());
    http.ifPresent(
        options ->
            modules.addAll(
                List.of(
                    new HttpModule(options),
                    new EndpointModule.Http(),
                    new AdminModule(),
                    new BridgeModule())));
    modules.addAll(List.of(more));
    try {
      return new Host(Guice.createInjector(Stage.PRODUCTION, modules), lifecycle);
    } catch (RuntimeException e) {
      lifecycle.close();
      throw new StartException(e);
    }
  }

  public <T> T get(Class<T> type) {
    try {
      return injector.getInstance(type);
    } catch (ProvisionException e) {
      throw new StartException(e);
    }
  }

  /** Takes the port, opens the host's own project if told to, and starts to answer. */
  public HostRecord listen(boolean openProject) throws IOException {
    HttpServer server = get(HttpServer.class);
    server.bind();
    if (openProject) {
      get(Projects.class).own();
    }
    return server.start();
  }

  /** Returns when every child process has ended. */
  @Override
  public void close() {
    try {
      // While the port is still open, so that agents are told what became of their calls.
      get(Projects.class).close();
    } finally {
      lifecycle.close();
    }
  }

  private static void beStrict(Binder binder) {
    binder.requireExplicitBindings();
    binder.disableCircularProxies();
  }
}
