package dev.pluginhost.config;

import com.google.common.collect.Lists;
import dev.pluginhost.base.platform.Environment;
import java.util.List;
import java.util.Optional;

/**
 * What OpenCode 2's policies forbid. The last that matches decides.
 *
 * @param os decides whether case matters in a pattern
 */
public record Policies(List<Policy> all, Environment.Os os) {
  public Policies(List<Policy> all) {
    this(all, Environment.Os.current());
  }

  public Optional<Policy> denyingServer(String name) {
    return denying(Policy.Action.MCP_USE, name);
  }

  /** {@code target} is a package's name without a version, or an absolute path. */
  public Optional<Policy> denyingPlugin(String target) {
    return denying(Policy.Action.PLUGIN_USE, target);
  }

  public Optional<Policy> denyingTool(String action, String resource) {
    return all.isEmpty()
        ? Optional.empty()
        : denying(Policy.Action.TOOL_USE, action + ":" + resource);
  }

  private Optional<Policy> denying(Policy.Action action, String resource) {
    for (Policy policy : Lists.reverse(all)) {
      if (policy.action() == action && Wildcard.matchesOn(os, policy.resource(), resource)) {
        return Optional.of(policy).filter(Policy::denies);
      }
    }
    return Optional.empty();
  }
}
