package dev.pluginhost.plugin.hooks;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.plugin.ChatHooks;
import dev.pluginhost.plugin.Failures;
import dev.pluginhost.plugin.Hooks;
import dev.pluginhost.plugin.ProjectPlugins;
import dev.pluginhost.plugin.RunningCall;
import dev.pluginhost.protocol.call.Invocation;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;

/** Hands a list of texts from one plugin's chat hook to the next. */
record ChatChain(ProjectPlugins plugins, ChatHooks.Kind kind) {
  private static final Logger log = MaskedLogger.of(ChatChain.class);

  /** Fails with a {@link ChatHooks.RefusalException} that names the plugin, if one refuses. */
  CompletableFuture<List<String>> run(List<String> texts, Invocation invocation) {
    if (plugins.currentHooks().chat(kind).isEmpty()) {
      return completedFuture(texts);
    }
    Hooks hooks = plugins.acquireHooks();
    CompletableFuture<List<String>> edited =
        plugins
            .runner()
            .run(
                invocation,
                call -> {
                  List<String> current = texts;
                  for (Hooks.Named<ChatHooks> named : hooks.chat(kind)) {
                    current = pass(named, current, call);
                  }
                  return current;
                });
    Futures.whenDone(edited, hooks::close);
    return edited;
  }

  private List<String> pass(Hooks.Named<ChatHooks> named, List<String> texts, RunningCall call)
      throws ChatHooks.RefusalException, InterruptedException {
    try {
      return named.run(call, hook -> hook.edit(kind, texts, call));
    } catch (ChatHooks.RefusalException e) {
      throw new ChatHooks.RefusalException(
          "The plugin %s blocked this prompt: %s".formatted(named.plugin(), Text.of(e)));
    } catch (InterruptedException e) {
      throw e;
    } catch (Exception e) {
      log.warn("Plugin {} failed in {}: {}", named.plugin(), call.tool(), Failures.describe(e));
      return texts;
    }
  }
}
