package dev.pluginhost.serve.hook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.BiMap;
import dev.pluginhost.base.json.Json;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;

/**
 * A call as plugins are shown it, under OpenCode's names.
 *
 * @param change makes a change of one argument in the agent's own, and says whether it could. A
 *     missing node removes the argument
 */
record ShownCall(String tool, ObjectNode args, BiPredicate<String, JsonNode> change) {
  /** Shows {@code own} with some of its keys renamed, and makes changes in it. */
  static ShownCall of(String tool, ObjectNode own, BiMap<String, String> renamed) {
    ObjectNode args = Json.object();
    own.forEachEntry(
        (key, value) -> {
          // The agent ignores a key of OpenCode's, so that must not hide the one that counts.
          if (!renamed.containsValue(key)) {
            args.set(renamed.getOrDefault(key, key), value);
          }
        });
    return new ShownCall(
        tool,
        args,
        (key, value) -> {
          String ownKey = renamed.inverse().getOrDefault(key, key);
          if (value.isMissingNode()) {
            own.remove(ownKey);
          } else {
            own.set(ownKey, value);
          }
          return true;
        });
  }

  /** A call that was worked out from the agent's. Arguments that a plugin adds mean nothing. */
  static ShownCall derived(String tool, ObjectNode args) {
    return new ShownCall(tool, args, (key, value) -> !args.has(key));
  }

  /** With an argument that the agent has no key for, so that it cannot be changed. */
  ShownCall with(String fixed, JsonNode value) {
    args.set(fixed, value);
    return fixing(fixed, value);
  }

  /** The same for one that is not shown. A plugin may give it only the value that it has anyway. */
  ShownCall fixing(String fixed, JsonNode value) {
    return new ShownCall(
        tool,
        args,
        (key, changed) -> key.equals(fixed) ? changed.equals(value) : change.test(key, changed));
  }

  /** OpenCode's tools are given whole paths, and guards compare them as such. */
  ShownCall withAbsolute(String key, Place place) {
    if (args.path(key).isTextual()) {
      args.put(key, place.absolute(args.path(key).asText()));
    }
    return this;
  }

  /** Makes the plugins' changes. Returns an argument whose change cannot be made, if any. */
  Optional<String> adopt(ObjectNode allowed) {
    Set<String> keys = new LinkedHashSet<>();
    args.fieldNames().forEachRemaining(keys::add);
    allowed.fieldNames().forEachRemaining(keys::add);
    for (String key : keys) {
      if (!allowed.path(key).equals(args.path(key)) && !change.test(key, allowed.path(key))) {
        return Optional.of(key);
      }
    }
    return Optional.empty();
  }
}
