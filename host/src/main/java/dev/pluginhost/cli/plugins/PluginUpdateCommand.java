package dev.pluginhost.cli.plugins;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.inject.Guice;
import com.google.inject.Injector;
import dev.pluginhost.base.concurrent.ConcurrentModule;
import dev.pluginhost.base.concurrent.Lifecycle;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.cli.client.ChosenProject;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.HostOptions;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.cli.client.Suggestions;
import dev.pluginhost.config.ConfigException;
import dev.pluginhost.config.ConfigFiles;
import dev.pluginhost.config.PluginConfig;
import dev.pluginhost.config.Setting;
import dev.pluginhost.config.Settings;
import dev.pluginhost.plugin.js.DeclaredPackages;
import dev.pluginhost.plugin.js.JsModule;
import dev.pluginhost.plugin.js.npm.Dependencies;
import dev.pluginhost.plugin.js.npm.PackageCache;
import dev.pluginhost.upstream.process.ProcessModule;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code plugin update}. It needs no host; one that is running reloads what was updated. */
@Command(
    name = "update",
    description = "Install the newest versions of npm plugins, and of plugins' dependencies.")
public final class PluginUpdateCommand implements Callable<Integer> {
  @Mixin private final HostOptions options = new HostOptions();

  @Parameters(paramLabel = "PLUGIN", description = "Update only these.")
  private List<String> ids = new ArrayList<>();

  @Override
  public Integer call() throws IOException, ConfigException, InterruptedException {
    Shell shell = options.shell();
    ChosenProject project = options.projectDespiteHost();
    shell.note(project.title());
    Environment environment = shell.environment();
    Secrets secrets = new Secrets();
    secrets.addAllIn(environment.variables());
    PluginConfig config =
        new ConfigFiles(environment, secrets, project.directory(), true).load().plugins();
    try (Lifecycle lifecycle = new Lifecycle()) {
      Injector injector =
          Guice.createInjector(
              new ConcurrentModule(lifecycle),
              new ProcessModule(),
              new JsModule(),
              binder -> {
                binder.bind(Environment.class).toInstance(environment);
                binder.bind(Settings.class).toInstance(config.settings());
              });
      Set<Dependencies> wanted = select(injector.getInstance(DeclaredPackages.class), config);
      ObjectNode body = Json.object();
      body.putObject("location").put("directory", project.directory().toString());
      ArrayNode updated = body.putArray("data");
      if (wanted.isEmpty() && !options.json()) {
        shell.print("No plugin has packages to update");
      }
      int exitCode = 0;
      Duration limit = config.settings().duration(Setting.PLUGIN_INSTALL_TIMEOUT);
      for (Dependencies packages : wanted) {
        try {
          update(packages, injector.getInstance(PackageCache.class), limit, updated);
        } catch (IOException e) {
          shell.note(secrets.mask(Text.of(e)));
          exitCode = CommandException.FAILED;
        }
      }
      if (options.json()) {
        shell.printJson(body);
      }
      return exitCode;
    }
  }

  private Set<Dependencies> select(DeclaredPackages declared, PluginConfig config)
      throws IOException {
    for (String id : ids) {
      if (!declared.pluginIds(config).contains(id)) {
        throw new CommandException(
            CommandException.USAGE,
            "There is no JavaScript plugin "
                + id
                + Suggestions.among(id, declared.pluginIds(config)));
      }
    }
    return declared.of(config, id -> ids.isEmpty() || ids.contains(id));
  }

  private void update(Dependencies packages, PackageCache cache, Duration limit, ArrayNode updated)
      throws IOException, InterruptedException {
    Shell shell = options.shell();
    Map<String, String> before = cache.versions(packages);
    cache.update(packages, limit);
    cache
        .versions(packages)
        .forEach(
            (name, version) -> {
              String old = before.getOrDefault(name, version);
              updated.addObject().put("name", name).put("from", old).put("to", version);
              if (!options.json()) {
                shell.print(name + " " + (old.equals(version) ? version : old + " -> " + version));
              }
            });
    shell.out().flush();
  }
}
