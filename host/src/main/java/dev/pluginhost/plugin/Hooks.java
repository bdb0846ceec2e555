package dev.pluginhost.plugin;

import dev.pluginhost.api.AfterHook;
import dev.pluginhost.api.BeforeHook;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * The hooks for one call, in plugin order. Their plugins stay open until this is closed, so a call
 * meets the same version before and after it runs.
 */
public final class Hooks implements AutoCloseable {
  /** A hook, and the plugin to name when it objects. */
  public static final class Named<H> {
    private final String plugin;
    private final H hook;
    private final PluginInstance instance;
    private final CallLimit limit;

    private Named(PluginSlot slot, PluginInstance instance, H hook) {
      this.plugin = slot.id();
      this.hook = hook;
      this.instance = instance;
      this.limit = slot.hookCalls();
    }

    public String plugin() {
      return plugin;
    }

    /** Uses the hook as its plugin's code. Blocks for as long as that does. */
    public <T> T run(RunningCall call, Use<H, T> use) throws Exception {
      return call.within(limit, () -> instance.enter(() -> use.of(hook)));
    }
  }

  /** What is done with a hook. */
  @FunctionalInterface
  public interface Use<H, T> {
    T of(H hook) throws Exception;
  }

  private final List<PluginInstance> plugins;
  private final List<Named<BeforeHook>> before;
  private final List<Named<AfterHook>> after;
  private final Optional<String> obstacle;

  private Hooks(
      List<PluginInstance> plugins,
      List<Named<BeforeHook>> before,
      List<Named<AfterHook>> after,
      Optional<String> obstacle) {
    this.plugins = plugins;
    this.before = before;
    this.after = after;
    this.obstacle = obstacle;
  }

  static Hooks blocking(String reason) {
    return new Hooks(List.of(), List.of(), List.of(), Optional.of(reason));
  }

  static Hooks of(Collection<PluginSlot> slots) {
    List<PluginInstance> plugins = new ArrayList<>();
    List<Named<BeforeHook>> before = new ArrayList<>();
    List<Named<BeforeHook>> checks = new ArrayList<>();
    List<Named<AfterHook>> after = new ArrayList<>();
    for (PluginSlot slot : slots) {
      PluginInstance plugin = slot.running();
      if (plugin == null) {
        if (slot.isKnownGuard()) {
          return blocking(missingGuard(slot));
        }
        continue;
      }
      Offer offer = plugin.offer();
      for (BeforeHook hook : offer.beforeHooks()) {
        (hook instanceof FinalCheck ? checks : before).add(new Named<>(slot, plugin, hook));
      }
      for (AfterHook hook : offer.afterHooks()) {
        after.add(new Named<>(slot, plugin, hook));
      }
      if (!offer.beforeHooks().isEmpty() || !offer.afterHooks().isEmpty()) {
        plugins.add(plugin);
      }
    }
    before.addAll(checks);
    return new Hooks(plugins, List.copyOf(before), List.copyOf(after), Optional.empty());
  }

  private static String missingGuard(PluginSlot slot) {
    return "The plugin %s checks every call, and %s. Calls are blocked until it loads or is removed (%s)."
        .formatted(
            slot.id(),
            slot.error().map(error -> "it failed to load: " + error).orElse("it is still loading"),
            slot.source().origin().location());
  }

  public List<Named<BeforeHook>> before() {
    return before;
  }

  public List<Named<AfterHook>> after() {
    return after;
  }

  /** Why no call may run: a before-hook is known that cannot be asked. */
  public Optional<String> obstacle() {
    return obstacle;
  }

  /** False if one of the plugins has closed, in which case newer hooks have been published. */
  boolean acquire() {
    for (int acquired = 0; acquired < plugins.size(); acquired++) {
      if (!plugins.get(acquired).acquire()) {
        plugins.subList(0, acquired).forEach(PluginInstance::release);
        return false;
      }
    }
    return true;
  }

  /** Call it once. */
  @Override
  public void close() {
    plugins.forEach(PluginInstance::release);
  }
}
