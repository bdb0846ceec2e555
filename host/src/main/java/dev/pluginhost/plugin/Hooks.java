package dev.pluginhost.plugin;

import dev.pluginhost.api.AfterHook;
import dev.pluginhost.api.BeforeHook;
import dev.pluginhost.api.Event;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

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

  // Filled before the hooks are published, and never changed after that.
  private final List<PluginInstance> plugins = new ArrayList<>();
  private final List<PluginInstance> listening = new ArrayList<>();
  private final List<Named<BeforeHook>> before = new ArrayList<>();
  private final List<Named<AfterHook>> after = new ArrayList<>();
  private final List<Named<ChatHooks>> chat = new ArrayList<>();
  private Optional<String> obstacle = Optional.empty();

  private Hooks() {}

  static Hooks blocking(String reason) {
    Hooks hooks = new Hooks();
    hooks.obstacle = Optional.of(reason);
    return hooks;
  }

  static Hooks of(Collection<PluginSlot> slots) {
    Hooks hooks = new Hooks();
    for (PluginSlot slot : slots) {
      PluginInstance plugin = slot.running();
      if (plugin != null) {
        hooks.add(slot, plugin);
      } else if (slot.isKnownGuard() && hooks.obstacle.isEmpty()) {
        hooks.obstacle = Optional.of(missingGuard(slot));
      }
    }
    hooks.before.sort(Comparator.comparing(named -> named.hook instanceof FinalCheck));
    return hooks;
  }

  private void add(PluginSlot slot, PluginInstance plugin) {
    Offer offer = plugin.offer();
    offer.beforeHooks().forEach(hook -> before.add(new Named<>(slot, plugin, hook)));
    offer.afterHooks().forEach(hook -> after.add(new Named<>(slot, plugin, hook)));
    Optional<ChatHooks> own = plugin.hosted().flatMap(HostedPlugin::chatHooks);
    Optional<ChatHooks> chatting =
        own.filter(hooks -> Arrays.stream(ChatHooks.Kind.values()).anyMatch(hooks::has));
    chatting.ifPresent(hooks -> chat.add(new Named<>(slot, plugin, hooks)));
    if (!offer.listeners().isEmpty() && own.map(ChatHooks::hearsEvents).orElse(true)) {
      listening.add(plugin);
    }
    if (!offer.beforeHooks().isEmpty() || !offer.afterHooks().isEmpty() || chatting.isPresent()) {
      plugins.add(plugin);
    }
  }

  private static String missingGuard(PluginSlot slot) {
    return "The plugin %s checks every call, and %s. Calls are blocked until it loads or is removed (%s)."
        .formatted(
            slot.id(),
            slot.error().map(error -> "it failed to load: " + error).orElse("it is still loading"),
            slot.source().origin().location());
  }

  public List<Named<BeforeHook>> before() {
    return Collections.unmodifiableList(before);
  }

  public List<Named<AfterHook>> after() {
    return Collections.unmodifiableList(after);
  }

  public List<Named<ChatHooks>> chat(ChatHooks.Kind kind) {
    return chat.stream().filter(named -> named.hook.has(kind)).toList();
  }

  public boolean hasListeners() {
    return !listening.isEmpty();
  }

  /** Completes when each plugin that listens has been handed the event, which may be never. */
  public CompletableFuture<Void> publish(Event event) {
    List<CompletableFuture<Void>> deliveries = new ArrayList<>();
    for (PluginInstance plugin : listening) {
      CompletableFuture<Void> delivered = new CompletableFuture<>();
      deliveries.add(delivered);
      plugin.events().add(event, () -> delivered.complete(null));
    }
    return CompletableFuture.allOf(deliveries.toArray(CompletableFuture<?>[]::new));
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
