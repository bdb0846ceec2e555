package dev.pluginhost.upstream.supervisor;

import dev.pluginhost.upstream.connection.Failure;
import dev.pluginhost.upstream.connection.Listing;
import java.time.Instant;
import java.util.Optional;

/**
 * One server at one moment.
 *
 * @param failure why it is not connected
 * @param lastFailure the latest failure, kept after a recovery
 * @param lastFailureAt when that happened, unless it lies in the config
 * @param nextRetry empty while an attempt is under way or none is planned
 * @param restarts how often a lost connection has been replaced
 * @param listing what the server last offered since its entry was last changed
 */
public record ServerStatus(
    ServerState state,
    Optional<Failure> failure,
    Optional<Failure> lastFailure,
    Optional<Instant> lastFailureAt,
    Optional<Instant> nextRetry,
    int restarts,
    Optional<Listing> listing) {

  public static ServerStatus of(ServerState state, Optional<Failure> failure) {
    return new ServerStatus(
        state, failure, failure, Optional.empty(), Optional.empty(), 0, Optional.empty());
  }
}
