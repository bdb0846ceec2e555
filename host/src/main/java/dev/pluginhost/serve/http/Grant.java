package dev.pluginhost.serve.http;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * What the token of a request allows.
 *
 * @param id tells this token from any other, alike on every replica; empty for the admin token
 * @param audience the routes that it may use
 * @param limits present exactly for {@link Audience#AGENTS}
 */
public record Grant(String id, Audience audience, Optional<Limits> limits) {
  public static final Grant ADMIN = new Grant("", Audience.ADMIN, Optional.empty());
  static final Grant STRANGER = new Grant("stranger", Audience.ANYONE, Optional.empty());

  /** The one project of a limited token, and the patterns of the tools that it may use there. */
  public record Limits(Path project, List<String> tools) {
    public Limits {
      tools = List.copyOf(tools);
    }
  }

  /** Knows one kind of token other than the admin token. Multibound. */
  public interface Issuer {
    Optional<Grant> recognise(String token);
  }

  public Grant {
    if (limits.isPresent() != (audience == Audience.AGENTS)) {
      throw new IllegalArgumentException("The tokens of agents have limits, and no others do");
    }
  }

  boolean admitsTo(HttpRoute route) {
    return audience == Audience.ADMIN || audience == route.audience();
  }
}
