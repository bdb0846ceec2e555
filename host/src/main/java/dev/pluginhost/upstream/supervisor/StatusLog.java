package dev.pluginhost.upstream.supervisor;

import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.upstream.connection.Failure;
import java.util.Optional;
import org.slf4j.Logger;

/** One line for each change of state, and none for a server that stays down. */
final class StatusLog {
  private static final Logger log = MaskedLogger.of(StatusLog.class);

  private final String server;
  private ServerState logged = ServerState.PENDING;
  private Optional<Failure> loggedFailure = Optional.empty();

  StatusLog(String server) {
    this.server = server;
  }

  /** Another log has spoken of the server meanwhile, so the next state is news whatever it is. */
  void forget() {
    logged = ServerState.PENDING;
  }

  void record(ServerStatus status) {
    // A failed server is not retried, so another reason is another mistake in its entry.
    boolean newFault =
        status.state() == ServerState.FAILED && !status.failure().equals(loggedFailure);
    if (status.state() == logged && !newFault) {
      return;
    }
    logged = status.state();
    loggedFailure = status.failure();
    status
        .failure()
        .ifPresentOrElse(
            failure ->
                log.warn("Server \"{}\" is {}: {}", server, logged.label(), failure.describe()),
            () -> log.info("Server \"{}\" is {}", server, logged.label()));
  }
}
