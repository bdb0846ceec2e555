package dev.pluginhost.upstream.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.base.concurrent.Lifecycle;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.base.platform.Urls;
import dev.pluginhost.config.ConfigException;
import dev.pluginhost.config.ConfigFiles;
import dev.pluginhost.config.ProjectConfig;
import dev.pluginhost.config.ServerConfig;
import dev.pluginhost.config.Spelling;
import dev.pluginhost.upstream.network.Network;
import dev.pluginhost.upstream.network.WebClient;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The work of {@code mcp auth} and {@code mcp logout}. Neither needs a running host. */
public final class LoginCommands {
  /** Several servers answer to the name that was given. */
  public static final class AmbiguousNameException extends IOException {
    AmbiguousNameException(String message) {
      super(message);
    }
  }

  private final Environment environment;
  private final Logins logins;
  private final Secrets secrets = new Secrets();

  public LoginCommands(Environment environment) {
    this.environment = environment;
    this.logins = new Logins(environment);
    secrets.addAllIn(environment.variables());
  }

  /**
   * The server with this name or URL: in the config for {@code directory}, or else among those that
   * have asked a host for a login.
   */
  public Endpoint.Remote find(String wanted, Path directory) throws IOException, ConfigException {
    Optional<URI> url = Urls.parse(wanted);
    Predicate<Endpoint.Remote> matches =
        server ->
            server.name().equals(wanted)
                || (Urls.isWeb(server.url())
                    && url.map(Logins::key).equals(Optional.of(Logins.key(server.url()))));
    ProjectConfig config = new ConfigFiles(environment, secrets, directory, true).load();
    List<ServerConfig> configured = config.servers(List.of()).all();
    List<String> others =
        configured.stream().map(ServerConfig::name).filter(name -> !name.equals(wanted)).toList();
    String problem =
        "No remote server is named \"%s\" in the config for %s%s"
            .formatted(
                wanted,
                directory,
                Spelling.closest(wanted, others).map(". Did you mean %s?"::formatted).orElse(""));
    for (ServerConfig entry : configured) {
      if (entry instanceof ServerConfig.Valid valid
          && valid.launch().endpoint() instanceof Endpoint.Remote server
          && matches.test(server)) {
        return server;
      }
      // This may be a partial entry for a plugin's server.
      if (entry instanceof ServerConfig.Invalid invalid && invalid.name().equals(wanted)) {
        problem = invalid.problem();
      }
    }
    List<Endpoint.Remote> asking =
        logins.demands().stream().map(Demand::server).filter(matches).toList();
    if (asking.size() > 1) {
      throw new AmbiguousNameException(
          "Several servers are named \"%s\"; give the URL of one: %s"
              .formatted(
                  wanted, asking.stream().map(server -> Urls.withoutQuery(server.url())).toList()));
    }
    Optional<Endpoint.Remote> found =
        asking.stream().findFirst().or(() -> url.map(bare -> unlisted(bare, directory)));
    if (found.isEmpty()) {
      throw new IOException(problem);
    }
    return found.get();
  }

  /**
   * Logs in, with the instructions for the user on {@code out}, and returns the scopes asked for.
   */
  public List<String> login(Endpoint.Remote server, boolean useBrowser, PrintWriter out)
      throws IOException {
    OAuthSettings.of(server).clientSecret().ifPresent(secrets::add);
    // One name may mean different servers in different directories.
    out.println(Text.oneLine("Logging in to " + server.name() + " at " + server));
    try (Lifecycle lifecycle = new Lifecycle()) {
      AuthHttp http = new AuthHttp(new WebClient(new Network(environment), lifecycle));
      return new LoginFlow(http, logins, server)
          .run((url, pasted) -> guide(url, useBrowser, pasted, out))
          .scopes();
    } catch (IOException e) {
      throw new IOException(
          "The login to \"%s\" failed: %s".formatted(server.name(), secrets.mask(Text.of(e))), e);
    }
  }

  /** Tells whether there was a login. */
  public boolean logout(Endpoint.Remote server) throws IOException {
    return Urls.isWeb(server.url()) && logins.remove(server.url());
  }

  private static Endpoint.Remote unlisted(URI url, Path directory) {
    return new Endpoint.Remote(
        url, Map.of(), directory, Urls.host(url), Optional.of(Map.of()), Map.of());
  }

  private void guide(URI url, boolean useBrowser, Predicate<String> pasted, PrintWriter out) {
    boolean opened = useBrowser && Browser.open(environment, url);
    out.println(
        opened
            ? "Log in at this address, which is opening in your browser:"
            : "Log in at this address:");
    out.println(url.toASCIIString());
    out.println(
        "If the browser ends on a page that does not load, paste that page's address here.");
    out.flush();
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    Thread reader = new Thread(() -> readPasted(input, pasted, out), "plugin-host-login-input");
    reader.setDaemon(true);
    reader.start();
  }

  /** When the input ends, the browser can still come back by itself. */
  private static void readPasted(BufferedReader input, Predicate<String> pasted, PrintWriter out) {
    try {
      for (String line = input.readLine(); line != null; line = input.readLine()) {
        if (pasted.test(line)) {
          return;
        }
        if (!line.isBlank()) {
          out.println("That is not the answer to this login. Paste the whole address.");
          out.flush();
        }
      }
    } catch (IOException noInput) {
      // The same as its end.
    }
  }
}
