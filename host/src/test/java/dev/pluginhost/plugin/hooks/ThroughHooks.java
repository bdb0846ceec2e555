package dev.pluginhost.plugin.hooks;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.plugin.ProjectPlugins;
import dev.pluginhost.protocol.call.CallHandler;
import dev.pluginhost.protocol.call.Invocation;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.call.Undelivered;
import java.util.concurrent.CompletableFuture;

/** Takes a call through the hooks of plugins that have no project around them. */
public final class ThroughHooks {
  private ThroughHooks() {}

  public static CompletableFuture<Reply> call(
      ProjectPlugins plugins, Invocation invocation, CallHandler tool) {
    CallHooks hooks = new HookPipeline(plugins).forCall();
    CompletableFuture<Reply> reply =
        Futures.then(
            hooks.before(tracked(plugins, invocation)),
            verdict ->
                verdict instanceof Verdict.Allow allow
                    ? Futures.then(
                        tool.call(allow.invocation()),
                        result -> hooks.after(allow.invocation(), result))
                    : completedFuture(
                        Undelivered.NOT_RUN.reply(true, ((Verdict.Block) verdict).reason())));
    Futures.whenDone(reply, hooks::close);
    return reply;
  }

  public static Invocation tracked(ProjectPlugins plugins, Invocation invocation) {
    return new Invocation(
        invocation.tool(),
        invocation.params(),
        plugins.runner().track(invocation.caller()),
        invocation.approver());
  }
}
