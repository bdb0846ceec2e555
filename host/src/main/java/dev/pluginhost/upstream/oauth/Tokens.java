package dev.pluginhost.upstream.oauth;

import java.time.Instant;
import java.util.Optional;

/**
 * What an authorization server has issued.
 *
 * @param renewAt shortly before the access token expires, if it was told when
 */
record Tokens(String access, Optional<String> refresh, Optional<Instant> renewAt) {
  /** Without a refresh token, only the server can say that the access token is over. */
  boolean isDue(Instant now) {
    return refresh.isPresent() && renewAt.filter(due -> !now.isBefore(due)).isPresent();
  }

  /** Leaves the tokens out. */
  @Override
  public String toString() {
    return "Tokens[renewAt=" + renewAt + "]";
  }
}
