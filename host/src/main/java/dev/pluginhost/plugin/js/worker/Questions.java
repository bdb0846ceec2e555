package dev.pluginhost.plugin.js.worker;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.pluginhost.plugin.js.protocol.Frame;
import dev.pluginhost.runtime.Realm;
import dev.pluginhost.runtime.binding.Binding;
import dev.pluginhost.runtime.binding.Exposed;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;

/** Asks the host something, and holds the script up until the answer has come. */
final class Questions implements Binding {
  private final HostLink host;
  private final Supplier<Realm> realm;
  private final BlockingQueue<JsonNode> answers = new LinkedBlockingQueue<>();
  private JsonNode answer = MissingNode.getInstance();

  Questions(HostLink host, Supplier<Realm> realm) {
    this.host = host;
    this.realm = realm;
  }

  /** For the realm's thread only. */
  JsonNode ask(Frame.Kind kind, String field, String value) {
    host.send(kind, field, value);
    // By way of the script's side, so that the wait does not count as being busy.
    realm.get().toScript(this).invokeMember("awaitAnswer");
    return answer;
  }

  /** From any thread. */
  void answer(JsonNode given) {
    answers.add(given);
  }

  @Exposed(Exposed.Mode.WAITING)
  void awaitAnswer() throws InterruptedException {
    answer = answers.take();
  }
}
