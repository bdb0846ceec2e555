package dev.pluginhost.serve.hook;

import com.google.common.collect.ImmutableList;
import dev.pluginhost.serve.conversation.Gate;
import java.util.List;

/**
 * One of an agent's events that the host is hooked into.
 *
 * @param matcher the pattern of the tools or causes that it is for, or empty for all
 * @param fields of the agent's input, which a hook that calls a tool must ask for by name
 */
public record HookEvent(
    String name, Moment moment, String matcher, Gate gate, List<String> fields) {
  static HookEvent of(String name, Moment moment) {
    List<String> fields =
        ImmutableList.<String>builder().add("session_id", "cwd").addAll(moment.fields).build();
    return new HookEvent(name, moment, "", moment.gate, fields);
  }

  HookEvent matching(String pattern) {
    return new HookEvent(name, moment, pattern, gate, fields);
  }

  HookEvent behind(Gate other) {
    return new HookEvent(name, moment, matcher, other, fields);
  }

  HookEvent alsoReading(String field) {
    List<String> more = ImmutableList.<String>builder().addAll(fields).add(field).build();
    return new HookEvent(name, moment, matcher, gate, more);
  }
}
