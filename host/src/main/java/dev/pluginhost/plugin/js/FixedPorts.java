package dev.pluginhost.plugin.js;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.pluginhost.base.concurrent.Futures;
import jakarta.inject.Inject;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Knows which run of a plugin listens on which fixed port. A new version starts before the old one
 * stops, so the old one has to make way at the moment when the new one needs its port.
 */
final class FixedPorts {
  /** One plugin of one scope, through all its versions. */
  record Plugin(Path directory, List<Path> configFolders, String name) {}

  private record Port(Plugin plugin, String address) {}

  /**
   * @param released completes when this run, and those that it had to wait for, have let go
   */
  private record Holder(
      ScriptSupervisor script, ScriptSession run, CompletableFuture<?> released) {}

  private final Map<Port, Holder> holders = new ConcurrentHashMap<>();

  @Inject
  FixedPorts() {}

  /** Completes when no earlier run of the plugin has the port any longer. */
  CompletableFuture<?> claim(
      Plugin plugin, String address, ScriptSupervisor script, ScriptSession run) {
    Port port = new Port(plugin, address);
    Holder before = holders.get(port);
    if (before != null && (before.run().equals(run) || before.script().isNewerThan(script))) {
      return completedFuture(null);
    }
    CompletableFuture<?> free = before == null ? completedFuture(null) : before.released();
    Holder holder = new Holder(script, run, CompletableFuture.allOf(free, run.released()));
    holders.put(port, holder);
    Futures.whenDone(holder.released(), () -> holders.remove(port, holder));
    if (before != null) {
      before.script().makeWay(before.run(), script);
    }
    return free;
  }
}
