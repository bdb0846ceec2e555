package dev.pluginhost.upstream.connection;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pluginhost.api.transport.Transport;
import dev.pluginhost.api.transport.TransportProvider;
import dev.pluginhost.base.concurrent.Pending;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.HostIdentity;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.config.Launch;
import jakarta.inject.Inject;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.slf4j.Logger;

/** Makes connections. */
public final class Connector {
  private static final Logger log = MaskedLogger.of(Connector.class);

  final Scheduler scheduler;
  final Executor executor;
  final Secrets secrets;
  final HostIdentity identity;
  private final Pending closing = new Pending();

  @Inject
  public Connector(Scheduler scheduler, Executor executor, Secrets secrets, HostIdentity identity) {
    this.scheduler = scheduler;
    this.executor = executor;
    this.secrets = secrets;
    this.identity = identity;
  }

  /** {@code root} is the directory that the server is given as its root. */
  public Target target(Launch launch, TransportProvider provider, Path root) {
    return new Target(launch, provider, root, secrets, scheduler);
  }

  /** A connection that does nothing until it is started. */
  public Connection create(Target target, Connection.Observer observer) {
    return new Connection(this, target, observer);
  }

  /** Waits a moment for transports that are closing, so that servers hear the host's goodbye. */
  public void awaitClosedTransports() {
    closing.allDone().completeOnTimeout(null, 2, SECONDS).join();
  }

  /** Closing may block, and a plugin's transport may throw. */
  void closeInBackground(Transport transport) {
    CompletableFuture<Void> closed =
        CompletableFuture.runAsync(transport::close, executor)
            .exceptionally(
                failure -> {
                  log.warn("A transport failed to close", failure);
                  return null;
                });
    closing.add(closed);
  }
}
