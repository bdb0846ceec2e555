package dev.pluginhost.cli.plugins;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.plugin.Hooks;
import dev.pluginhost.plugin.hooks.CallHooks;
import dev.pluginhost.plugin.hooks.Verdict;
import dev.pluginhost.protocol.call.Invocation;
import dev.pluginhost.protocol.call.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Shows a tried plugin's hooks a call that never runs. */
record HookTrial(Trial trial) {
  /** The kinds of hook that can be tried. */
  enum Kind {
    BEFORE,
    AFTER
  }

  List<Kind> offered() {
    List<Kind> kinds = new ArrayList<>();
    try (Hooks hooks = trial.view().plugins().acquireHooks()) {
      if (!hooks.before().isEmpty()) {
        kinds.add(Kind.BEFORE);
      }
      if (!hooks.after().isEmpty()) {
        kinds.add(Kind.AFTER);
      }
    }
    return kinds;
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
}
