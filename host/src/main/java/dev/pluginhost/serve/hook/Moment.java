package dev.pluginhost.serve.hook;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import dev.pluginhost.serve.conversation.Gate;

/** A point in a conversation at which an agent can call a hook. */
public enum Moment {
  BEFORE(Gate.BEFORE, "tool_name", "tool_input", "tool_use_id"),
  AFTER(Gate.AFTER, "tool_name", "tool_input", "tool_use_id", "tool_response"),
  PROMPT(Gate.PROMPT, "prompt", "model"),
  IDLE(Gate.EVENT),
  COMPACTING(Gate.COMPACTION, "model"),
  COMPACTED(Gate.PROMPT, "model"),
  END(Gate.EVENT);

  final Gate gate;

  /** The fields of the agent's input that are read, besides the session and the directory. */
  final ImmutableList<String> fields;

  Moment(Gate gate, String... fields) {
    this.gate = gate;
    this.fields = ImmutableList.copyOf(fields);
  }

  /** What the host is asked at this moment, as the last word of its route. */
  String question() {
    return Ascii.toLowerCase(name());
  }
}
