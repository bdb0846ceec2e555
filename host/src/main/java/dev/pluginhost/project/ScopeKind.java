package dev.pluginhost.project;

import dev.pluginhost.plugin.PluginKind;
import java.nio.file.Path;
import java.util.Set;

/** How much of a directory the host runs itself. */
public enum ScopeKind {
  /** A trusted directory: its config, rules and plugins, and the global ones. */
  PROJECT("project", PluginKind.values()),

  /** A directory that an agent merely runs in: the global config alone. */
  UNTRUSTED("untrusted", PluginKind.values()),

  /** The servers of a running OpenCode, which runs the rules and JavaScript plugins itself. */
  BRIDGE("bridge", PluginKind.JAVA),
  /** One plugin that a person tries. What is saved of it stays apart from the project's own. */
  TRIAL("trial", PluginKind.values());

  private final String label;

  @SuppressWarnings("ImmutableEnumChecker") // Set.of makes it so.
  private final Set<PluginKind> plugins;

  ScopeKind(String label, PluginKind... plugins) {
    this.label = label;
    this.plugins = Set.of(plugins);
  }

  /** Its word in metrics and in the ids that saved state is filed under. */
  public String label() {
    return label;
  }

  Set<PluginKind> plugins() {
    return plugins;
  }

  String idOf(Path directory) {
    return label + " " + directory;
  }
}
