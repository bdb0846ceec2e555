package dev.pluginhost.serve.conversation;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableSet;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.plugin.hooks.Need;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Set;

/**
 * Spares an agent the start of a JVM for a hook that no plugin has. While nothing behind a gate is
 * needed, a file holds the host's process id, and the agent's shell skips the hook if that process
 * lives. So whatever goes wrong with the file, the hook runs.
 */
public enum Gate {
  BEFORE(Need.BEFORE),
  AFTER(Need.AFTER),
  EDIT(Need.AFTER, Need.EVENTS),
  PROMPT(Need.PROMPTS, Need.COMPACTION, Need.EVENTS),
  EVENT(Need.EVENTS),
  COMPACTION(Need.COMPACTION, Need.EVENTS);

  private final ImmutableSet<Need> behind;

  Gate(Need... behind) {
    this.behind = ImmutableSet.copyOf(behind);
  }

  /** A shell reads these files, so the version of their format is in the folder's name. */
  public static Path folder(Environment environment) {
    return environment.state().resolve("unused-hooks-1");
  }

  /** What follows the id of the session in the name of this gate's file. */
  public String suffix() {
    return "." + Ascii.toLowerCase(name());
  }

  boolean isNeeded(Set<Need> needs) {
    return !Collections.disjoint(behind, needs);
  }
}
