package dev.pluginhost.serve.conversation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.call.Invocation;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/**
 * The ids of calls that their agent gives none. Plugins pair their before-hook and after-hook by
 * the id, and all that the agent's two hooks share is the tool and the arguments that ran.
 */
final class UnnamedCalls {
  /** A call that the person then refuses never comes back, so the oldest are dropped. */
  static final int MAX_CALLS = 256;

  private record Allowed(String digest, String id) {}

  private final Deque<Allowed> newestFirst = new ArrayDeque<>();

  void allowed(Invocation call, String id) {
    Allowed allowed = new Allowed(digestOf(call.tool(), call.arguments()), id);
    synchronized (this) {
      newestFirst.addFirst(allowed);
      if (newestFirst.size() > MAX_CALLS) {
        newestFirst.removeLast();
      }
    }
  }

  /** The id under which the before-hooks saw a call that has now run, if they did. */
  Optional<String> finished(String tool, JsonNode arguments) {
    String digest = digestOf(tool, arguments);
    synchronized (this) {
      Optional<Allowed> found =
          newestFirst.stream().filter(call -> call.digest().equals(digest)).findFirst();
      found.ifPresent(newestFirst::remove);
      return found.map(Allowed::id);
    }
  }

  private static String digestOf(String tool, JsonNode arguments) {
    return Json.digest(Json.array().add(tool).add(Json.sorted(arguments)));
  }
}
