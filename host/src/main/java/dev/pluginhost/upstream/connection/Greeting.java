package dev.pluginhost.upstream.connection;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import java.util.Optional;

/**
 * What the host declares in {@code initialize}, from the most to the least. One session serves
 * every agent, so it would declare whatever any of them might answer; but some servers fail on a
 * field that they do not know.
 */
enum Greeting {
  FULL(""),
  WITHOUT_MODES("the modes of elicitation, so it cannot send the person to a URL"),
  BARE("any capability, so it cannot ask the person or the model, or for its roots");

  /** What the server is not told of, and what follows from that. */
  final String loss;

  Greeting(String loss) {
    this.loss = loss;
  }

  Optional<Greeting> plainer() {
    return switch (this) {
      case FULL -> Optional.of(WITHOUT_MODES);
      case WITHOUT_MODES -> Optional.of(BARE);
      case BARE -> Optional.empty();
    };
  }

  ObjectNode capabilities(Target target) {
    ObjectNode anyAgent = Json.object();
    ObjectNode elicitation = anyAgent.putObject("elicitation");
    if (this == FULL) {
      elicitation.<ObjectNode>set("form", Json.object()).putObject("url");
    }
    anyAgent.putObject("sampling");
    return this == BARE ? Json.object() : target.offered(anyAgent);
  }
}
