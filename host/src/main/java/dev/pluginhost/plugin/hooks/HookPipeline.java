package dev.pluginhost.plugin.hooks;

import static java.util.stream.Collectors.toSet;

import dev.pluginhost.api.Event;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.plugin.ChatHooks;
import dev.pluginhost.plugin.Hooks;
import dev.pluginhost.plugin.ProjectPlugins;
import dev.pluginhost.protocol.call.Invocation;
import dev.pluginhost.protocol.call.Reply;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** One project's hooks, of Java and JavaScript plugins alike. */
public final class HookPipeline {
  /** Makes the pipeline of a project. */
  @FunctionalInterface
  public interface Factory {
    HookPipeline create(ProjectPlugins plugins);
  }

  private final ProjectPlugins plugins;

  public HookPipeline(ProjectPlugins plugins) {
    this.plugins = plugins;
  }

  /** The hooks of one call, to be closed when it has ended. */
  public CallHooks forCall() {
    return new CallHooks(plugins);
  }

  /** Runs the before-hooks alone, for a call that someone else will make. */
  public CompletableFuture<Verdict> check(Invocation invocation) {
    CallHooks hooks = forCall();
    CompletableFuture<Verdict> verdict = hooks.before(invocation);
    Futures.whenDone(verdict, hooks::close);
    return verdict;
  }

  /** Runs the after-hooks alone, for a call that someone else has made. */
  public CompletableFuture<Reply> review(Invocation invocation, Reply reply) {
    CallHooks hooks = forCall();
    CompletableFuture<Reply> reviewed = hooks.afterAlone(invocation, reply);
    Futures.whenDone(reviewed, hooks::close);
    return reviewed;
  }

  /** Completes when the plugins have loaded, or have been waited for long enough. */
  public CompletableFuture<Void> ready() {
    return plugins.hooksReady();
  }

  /** What the chat hooks of the loaded plugins make of {@code texts}. */
  public CompletableFuture<List<String>> chat(
      ChatHooks.Kind kind, List<String> texts, Invocation invocation) {
    return new ChatChain(plugins, kind).run(texts, invocation);
  }

  /** As {@link Hooks#publish}, for the loaded plugins. */
  public CompletableFuture<Void> publish(Event event) {
    return plugins.currentHooks().publish(event);
  }

  /** What the plugins have hooks for now. One that is still loading may have any. */
  public Set<Need> needs() {
    if (plugins.contributions().loading()) {
      return EnumSet.allOf(Need.class);
    }
    Hooks hooks = plugins.currentHooks();
    return EnumSet.allOf(Need.class).stream().filter(need -> has(hooks, need)).collect(toSet());
  }

  private static boolean has(Hooks hooks, Need need) {
    return switch (need) {
      case BEFORE -> hooks.obstacle().isPresent() || !hooks.before().isEmpty();
      case AFTER -> !hooks.after().isEmpty();
      case EVENTS -> hooks.hasListeners();
      case PROMPTS ->
          !hooks.chat(ChatHooks.Kind.MESSAGE).isEmpty()
              || !hooks.chat(ChatHooks.Kind.SYSTEM).isEmpty();
      case COMPACTION -> !hooks.chat(ChatHooks.Kind.COMPACTION).isEmpty();
    };
  }
}
