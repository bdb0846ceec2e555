package dev.pluginhost.serve.endpoint;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.project.Projects;
import dev.pluginhost.project.Visitor;
import dev.pluginhost.serve.http.AccessToken;
import dev.pluginhost.serve.http.HttpCall;
import dev.pluginhost.serve.http.HttpError;
import dev.pluginhost.upstream.process.LoginPath;
import jakarta.inject.Inject;
import java.util.Optional;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpStatus;

/**
 * The environments that local clients have brought, which are kept in memory alone. A request names
 * one by the id that its client was given.
 */
public final class Visitors {
  /**
   * The header on a refusal which says that nothing was done, and the client must register anew.
   */
  public static final String FORGOTTEN = "Plugin-Host-Environment-Forgotten";

  /** Of all names and values together. The one that was used the longest ago goes first. */
  static final int MAX_CHARACTERS = 16 << 20;

  private static final Pattern AGENT = Pattern.compile("[a-z]{1,16}");

  private final Environment hosts;
  private final Projects projects;

  /** With a key of this run, so that an id helps nobody to guess a value. */
  private final AccessToken ids = AccessToken.random();

  private final Cache<String, Environment> known =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(MAX_CHARACTERS)
          .weigher((String id, Environment environment) -> sizeOf(environment))
          .build();

  @Inject
  Visitors(Environment hosts, Projects projects) {
    this.hosts = hosts;
    this.projects = projects;
  }

  /** Returns the id. It may block, since on macOS it may ask the login shell for its PATH. */
  public String register(Environment brought) {
    if (sizeOf(brought) > MAX_CHARACTERS) {
      throw HttpError.badRequest(
          "The environment is larger than the limit of " + MAX_CHARACTERS + " characters");
    }
    JsonNode whole =
        Json.array().add(brought.directory().toString()).add(PlainJson.tree(brought.variables()));
    String id = ids.sign("environment", Json.digest(whole)).substring(0, 32);
    if (known.getIfPresent(id) == null) {
      known.put(id, LoginPath.complete(brought));
    }
    return id;
  }

  /** Somebody with the host's environment, as a limited token always is. */
  Visitor host() {
    return Visitor.of(hosts);
  }

  Visitor of(HttpCall call) {
    String id = call.query("environment").orElse("");
    Optional<String> agent = call.query("agent");
    if (agent.filter(AGENT.asMatchPredicate().negate()).isPresent()) {
      throw HttpError.badRequest("\"agent\" must be a word such as \"claude\"");
    }
    Environment environment = id.isEmpty() ? hosts : find(id).orElseThrow(() -> forgotten(call));
    return new Visitor(
        id, environment, agent, call.query("hook").filter("true"::equals).isPresent());
  }

  private Optional<Environment> find(String id) {
    return Optional.ofNullable(known.getIfPresent(id))
        .or(
            () ->
                projects.all().stream()
                    .map(Projects.Listed::founder)
                    .filter(founder -> founder.environmentId().equals(id))
                    .map(Visitor::environment)
                    .findAny());
  }

  private static HttpError forgotten(HttpCall call) {
    call.setHeader(FORGOTTEN, "true");
    return new HttpError(
        HttpStatus.CONFLICT_409,
        "UnknownEnvironmentError",
        "This host does not know that environment; post it to /api/environment again");
  }

  private static int sizeOf(Environment environment) {
    return environment.variables().entrySet().stream()
            .mapToInt(variable -> variable.getKey().length() + variable.getValue().length())
            .sum()
        + 256;
  }
}
