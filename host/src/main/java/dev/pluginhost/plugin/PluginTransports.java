package dev.pluginhost.plugin;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.MoreExecutors;
import dev.pluginhost.api.transport.CloseReason;
import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.api.transport.SendOutcome;
import dev.pluginhost.api.transport.Transport;
import dev.pluginhost.api.transport.TransportListener;
import dev.pluginhost.api.transport.TransportProvider;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.masking.MaskedLogger;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Stands between the host and one plugin's transports. It keeps the plugin open while it has
 * connections, ends those when the plugin goes, and turns whatever the plugin throws into an
 * outcome.
 */
final class PluginTransports {
  private static final Logger log = MaskedLogger.of(PluginTransports.class);

  private final PluginInstance instance;
  private final Executor executor;
  private final Map<String, TransportProvider> providers = new ConcurrentHashMap<>();
  private final Set<Connection> connections = ConcurrentHashMap.newKeySet();
  private volatile boolean retired;

  PluginTransports(PluginInstance instance, Executor executor) {
    this.instance = instance;
    this.executor = executor;
  }

  /** The same object for as long as this version of the plugin runs. */
  TransportProvider provider(String scheme) {
    return providers.computeIfAbsent(scheme, Provider::new);
  }

  void disconnectAll() {
    retired = true;
    connections.forEach(connection -> executor.execute(connection::disconnect));
  }

  private String unloaded() {
    return "the plugin " + instance.id() + " was replaced or removed";
  }

  private final class Provider implements TransportProvider {
    private final String scheme;

    Provider(String scheme) {
      this.scheme = scheme;
    }

    @Override
    public Set<String> schemes() {
      return Set.of(scheme);
    }

    @Override
    public Transport open(Endpoint endpoint, TransportListener listener)
        throws IOException, InterruptedException {
      TransportProvider provider = instance.offer().transports().get(scheme);
      if (provider == null || retired || !instance.acquire()) {
        throw new IOException(unloaded());
      }
      Connection connection;
      try {
        Transport opened = instance.enter(() -> provider.open(endpoint, listener));
        connection = new Connection(requireNonNull(opened, "open() returned null"), listener);
      } catch (Exception | Error e) {
        instance.release();
        Throwables.throwIfInstanceOf(e, InterruptedException.class);
        // No cause: a failure that the host remembers would hold on to the plugin's classes.
        throw new IOException(
            e instanceof IOException
                ? Failures.describe(e)
                : "the plugin %s failed: %s".formatted(instance.id(), Failures.describe(e)));
      }
      connections.add(connection);
      if (retired) {
        connection.disconnect();
      }
      return connection;
    }
  }

  private final class Connection implements Transport {
    private final AtomicReference<@Nullable Transport> transport;
    private final TransportListener listener;
    private final Executor inOrder = MoreExecutors.newSequentialExecutor(executor);

    Connection(Transport transport, TransportListener listener) {
      this.transport = new AtomicReference<>(transport);
      this.listener = listener;
    }

    /** A send that blocks against the rules must not hold the thread of the host's timers. */
    @Override
    public CompletableFuture<SendOutcome> send(byte[] message) {
      CompletableFuture<SendOutcome> outcome = new CompletableFuture<>();
      inOrder.execute(
          () -> {
            if (!outcome.isCancelled()) {
              Futures.forward(sendNow(message), outcome);
            }
          });
      return outcome;
    }

    private CompletableFuture<SendOutcome> sendNow(byte[] message) {
      Transport open = transport.get();
      if (open == null) {
        return completedFuture(new SendOutcome.NotSent("the connection is closed"));
      }
      try {
        return requireNonNull(instance.enter(() -> open.send(message)), "send() returned null");
      } catch (Exception | Error e) {
        return completedFuture(new SendOutcome.MaybeSent(Failures.describe(e)));
      }
    }

    @Override
    public void negotiated(String revision) {
      inOrder.execute(() -> tell(transport.get(), open -> open.negotiated(revision)));
    }

    void disconnect() {
      listener.onClosed(CloseReason.of(unloaded()));
      close();
    }

    @Override
    public void close() {
      Transport open = transport.getAndSet(null);
      if (open != null) {
        connections.remove(this);
        tell(open, Transport::close);
        instance.release();
      }
    }

    private void tell(@Nullable Transport open, Consumer<Transport> action) {
      try {
        if (open != null) {
          instance.enter(Executors.callable(() -> action.accept(open)));
        }
      } catch (Exception | Error e) {
        log.warn("A transport of plugin {} failed: {}", instance.id(), Failures.describe(e));
      }
    }
  }
}
