package dev.pluginhost.plugin.hooks;

import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.plugin.ProjectPlugins;
import dev.pluginhost.protocol.call.Invocation;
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
}
