package dev.pluginhost.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.cli.client.HostOptions;
import dev.pluginhost.cli.client.OpenScope;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.project.ScopeKind;
import dev.pluginhost.serve.dashboard.DashboardRoutes;
import dev.pluginhost.serve.dashboard.Passes;
import dev.pluginhost.upstream.oauth.Browser;
import java.io.IOException;
import java.net.URI;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code dashboard}: opens the page, signed in. */
@Command(description = "Open the dashboard in a browser.")
public final class DashboardCommand implements Callable<Integer> {
  @Mixin private final HostOptions options = new HostOptions();

  @Option(names = "--no-browser", description = "Only print the address.")
  private boolean noBrowser;

  @Override
  public Integer call() throws IOException {
    Shell shell = options.shell();
    HostClient host = options.host();
    String code = host.post(DashboardRoutes.CODE, project()).path("code").asText();
    // In the fragment, which no browser sends to a server or a proxy.
    URI address = URI.create(host.host().url() + DashboardRoutes.PAGE + "#code=" + code);
    boolean opened = !noBrowser && Browser.open(shell.environment(), address);
    if (options.json()) {
      shell.printJson(Json.object().put("url", address.toString()).put("opened", opened));
    } else {
      shell.print(
          "%s It works once, within %d minutes."
              .formatted(
                  opened ? "This address is opening in your browser." : "Open this address.",
                  Passes.CODE_LIFETIME.toMinutes()));
      shell.print(address.toString());
    }
    return 0;
  }

  /** What the page is to show first: the project that every other command means here. */
  private ObjectNode project() throws IOException {
    ObjectNode project = Json.object();
    options
        .project()
        .open()
        .ifPresent(
            scope ->
                project
                    .put("directory", scope.directory().toString())
                    .put("kind", kindOf(scope).label()));
    return project;
  }

  private static ScopeKind kindOf(OpenScope scope) {
    return switch (scope.kind()) {
      case OWN, TRUSTED -> ScopeKind.PROJECT;
      case UNTRUSTED -> ScopeKind.UNTRUSTED;
      case BRIDGE -> ScopeKind.BRIDGE;
    };
  }
}
