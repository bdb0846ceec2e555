package dev.pluginhost.cli.plugins;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.plugin.ChatHooks;
import dev.pluginhost.plugin.Hooks;
import dev.pluginhost.plugin.ProjectPlugins;
import dev.pluginhost.plugin.RunningCall;
import dev.pluginhost.plugin.hooks.CallHooks;
import dev.pluginhost.plugin.hooks.Verdict;
import dev.pluginhost.protocol.call.Invocation;
import dev.pluginhost.protocol.call.Reply;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Shows a tried plugin's hooks a call that never runs, or a conversation that nobody has. */
record HookTrial(Trial trial) {
  /** The kinds of hook that can be tried. The last three are those of {@link ChatHooks.Kind}. */
  enum Kind {
    BEFORE,
    AFTER,
    MESSAGE,
    SYSTEM,
    COMPACTION;

    boolean isAboutTools() {
      return this == BEFORE || this == AFTER;
    }

    @Override
    public String toString() {
      return Ascii.toLowerCase(name());
    }
  }

  List<Kind> offered() {
    try (Hooks hooks = trial.view().plugins().acquireHooks()) {
      return Arrays.stream(Kind.values()).filter(kind -> !of(kind, hooks).isEmpty()).toList();
    }
  }

  /** Gives {@code {decision, texts}} or {@code {decision, reason}}. */
  ObjectNode chat(Kind kind, List<String> texts) {
    ProjectPlugins plugins = trial.view().plugins();
    try (Hooks hooks = plugins.acquireHooks()) {
      // Not through the pipeline, which passes over a hook that fails.
      Hooks.Named<ChatHooks> hook = hooks.chat(asChat(kind)).get(0);
      Invocation invocation = trial.pretend(kind.toString(), Json.object().put("model", ""));
      return Trial.await(
          plugins.runner().run(invocation, call -> edit(hook, asChat(kind), texts, call)));
    }
  }

  /**
   * Gives {@code {decision, args}} or {@code {decision, reason}}. With an {@code output}, a call
   * that is allowed goes on to the after-hooks, and their {@code result} is added.
   */
  ObjectNode call(String tool, ObjectNode arguments, Optional<String> output) {
    try (CallHooks hooks = trial.view().hooks().forCall()) {
      Verdict verdict = Trial.await(hooks.before(trial.pretend(tool, arguments)));
      if (verdict instanceof Verdict.Block block) {
        return Json.object().put("decision", "block").put("reason", block.reason());
      }
      Invocation allowed = ((Verdict.Allow) verdict).invocation();
      ObjectNode outcome = Json.object().put("decision", "allow").set("args", allowed.arguments());
      if (output.isPresent()) {
        ObjectNode result = Json.object();
        result.putArray("content").addObject().put("type", "text").put("text", output.get());
        Reply edited = Trial.await(hooks.after(allowed, new Reply.Result(result)));
        outcome.set("result", ((Reply.Result) edited).value());
      }
      return outcome;
    }
  }

  private static ObjectNode edit(
      Hooks.Named<ChatHooks> hook, ChatHooks.Kind kind, List<String> texts, RunningCall call)
      throws Exception {
    try {
      List<String> edited = hook.run(call, own -> own.edit(kind, texts, call));
      return Json.object().put("decision", "allow").set("texts", PlainJson.tree(edited));
    } catch (ChatHooks.RefusalException e) {
      return Json.object()
          .put("decision", "block")
          .put("reason", "The plugin blocked this prompt: " + Text.of(e));
    }
  }

  private static List<?> of(Kind kind, Hooks hooks) {
    return switch (kind) {
      case BEFORE -> hooks.before();
      case AFTER -> hooks.after();
      case MESSAGE, SYSTEM, COMPACTION -> hooks.chat(asChat(kind));
    };
  }

  private static ChatHooks.Kind asChat(Kind kind) {
    return ChatHooks.Kind.valueOf(kind.name());
  }
}
