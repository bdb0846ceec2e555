package dev.pluginhost.project;

import dev.pluginhost.config.Launch;
import dev.pluginhost.config.ProjectConfig;
import dev.pluginhost.upstream.supervisor.Supervisors;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Lets a project use a process that another has started, when their environments differ only in
 * what the entry does not use. Confined to the project's queue.
 */
final class SharedLaunches {
  private final Supervisors supervisors;
  private final ScopeKind kind;

  /** By server. It is tried first, so that no server moves from one process to another. */
  private final Map<String, Launch> chosen = new HashMap<>();

  SharedLaunches(Supervisors supervisors, ScopeKind kind) {
    this.supervisors = supervisors;
    this.kind = kind;
  }

  Launch agreeingWith(Launch wanted, ProjectConfig config) {
    if (kind == ScopeKind.BRIDGE) {
      // OpenCode's servers get exactly what OpenCode would have given them.
      return wanted;
    }
    Launch launch =
        Stream.concat(
                Stream.ofNullable(chosen.get(wanted.name())),
                supervisors.launchesOf(wanted.name()).stream())
            .filter(
                other ->
                    other.equals(wanted)
                        || Inheritance.essenceOf(other, config)
                            .equals(Inheritance.essenceOf(wanted, config)))
            .findFirst()
            .orElse(wanted);
    chosen.put(wanted.name(), launch);
    return launch;
  }

  void keepOnly(Set<String> servers) {
    chosen.keySet().retainAll(servers);
  }
}
