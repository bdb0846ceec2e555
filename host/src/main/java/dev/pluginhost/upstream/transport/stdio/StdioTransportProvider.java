package dev.pluginhost.upstream.transport.stdio;

import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.api.transport.Transport;
import dev.pluginhost.api.transport.TransportListener;
import dev.pluginhost.api.transport.TransportProvider;
import dev.pluginhost.upstream.process.ChildProcess;
import dev.pluginhost.upstream.process.ChildProcesses;
import jakarta.inject.Inject;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.Executor;

/** Starts the process of a {@code local} entry. */
public final class StdioTransportProvider implements TransportProvider {
  private final ChildProcesses processes;
  private final Executor executor;

  @Inject
  public StdioTransportProvider(ChildProcesses processes, Executor executor) {
    this.processes = processes;
    this.executor = executor;
  }

  @Override
  public Set<String> schemes() {
    return Set.of(Endpoint.Local.SCHEME);
  }

  @Override
  public Transport open(Endpoint endpoint, TransportListener listener) throws IOException {
    if (!(endpoint instanceof Endpoint.Local local)) {
      throw new IOException("a stdio server needs \"type\": \"local\" and a \"command\"");
    }
    ChildProcess child = processes.start(local.command(), local.directory(), local.environment());
    return StdioTransport.start(child, listener, executor);
  }
}
