package dev.pluginhost.plugin.js;

import static java.util.Objects.requireNonNullElse;

import dev.pluginhost.config.Setting;
import dev.pluginhost.plugin.PluginStatus;
import dev.pluginhost.plugin.js.pool.Bun;
import dev.pluginhost.plugin.js.pool.BunFinder;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides what runs one version of a plugin, and says why. */
final class EngineChoice {
  static final String AUTO = "auto";
  private static final String GRAALJS = "graaljs";
  private static final String BUN = "bun";
  private static final String SETTING = "pluginHost." + Setting.ENGINE.key();

  private final String requested;
  private final BunFinder finder;
  private volatile @Nullable String nativeCode;
  private volatile @Nullable Bun bun;

  EngineChoice(String requested, BunFinder finder) {
    this.requested = requested;
    this.finder = finder;
  }

  /** Whether native code would make a difference. */
  boolean isAutomatic() {
    return requested.equals(AUTO);
  }

  Optional<String> nativeCode() {
    return Optional.ofNullable(nativeCode);
  }

  void noteNativeCode(String name) {
    nativeCode = requireNonNullElse(nativeCode, name);
  }

  /** The Bun for the next run, or nothing if GraalJS is to have it. Blocks. */
  Optional<Bun> choose() {
    boolean wanted = requested.equals(BUN) || (isAutomatic() && nativeCode != null);
    Optional<Bun> found = wanted ? finder.find() : Optional.empty();
    bun = found.orElse(null);
    return found;
  }

  /** Why the latest choice allows no run. */
  Optional<String> obstacle() {
    return requested.equals(BUN) && bun == null
        ? Optional.of(SETTING + " asks for Bun, and none was found: " + BunFinder.HOW_TO_INSTALL)
        : Optional.empty();
  }

  /** What to tell whoever meets native code on GraalJS. */
  String advice() {
    if (bun != null) {
      return "it needs Bun, to which the plugin now moves, so try again";
    }
    return isAutomatic()
        ? "it needs Bun: " + BunFinder.HOW_TO_INSTALL + "; then restart the host"
        : "it needs Bun, which " + SETTING + " rules out";
  }

  PluginStatus.Engine status() {
    Bun chosen = bun;
    String found = "it has native code (" + nativeCode + ")";
    if (chosen != null) {
      return new PluginStatus.Engine(
          BUN, (isAutomatic() ? found : SETTING + " says so") + "; " + chosen, false);
    }
    if (nativeCode != null) {
      return new PluginStatus.Engine(GRAALJS, found + ", which fails here; " + advice(), true);
    }
    return isAutomatic()
        ? new PluginStatus.Engine(GRAALJS, "no native code was found in it", false)
        : new PluginStatus.Engine(requested, SETTING + " says so", false);
  }
}
