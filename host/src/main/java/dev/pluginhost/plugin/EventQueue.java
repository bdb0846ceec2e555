package dev.pluginhost.plugin;

import dev.pluginhost.api.Event;
import dev.pluginhost.api.EventListener;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.base.masking.MaskedLogger;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Brings one plugin its events in order. Those from before it has started wait for it. */
final class EventQueue {
  private static final Logger log = MaskedLogger.of(EventQueue.class);
  static final int CAPACITY = 1000;

  private record Waiting(Event event, Runnable then) {}

  private final PluginInstance instance;
  private final Executor executor;
  private final Queue<Waiting> waiting = new ArrayDeque<>();
  private boolean open;
  private boolean delivering;
  private boolean overflowed;

  EventQueue(PluginInstance instance, Executor executor) {
    this.instance = instance;
    this.executor = executor;
  }

  void add(Event event) {
    add(event, () -> {});
  }

  /** Runs {@code then} when the listeners have had the event, and never if it is lost. */
  synchronized void add(Event event, Runnable then) {
    if (open && instance.offer().listeners().isEmpty()) {
      then.run();
      return;
    }
    if (waiting.size() == CAPACITY) {
      waiting.remove();
      if (!overflowed) {
        log.warn("Plugin {} is {} events behind, and loses the oldest", instance.id(), CAPACITY);
      }
      overflowed = true;
    }
    waiting.add(new Waiting(event, then));
    wake();
  }

  synchronized void open() {
    open = true;
    wake();
  }

  private void wake() {
    if (open && !delivering && !waiting.isEmpty()) {
      delivering = true;
      executor.execute(this::deliverAll);
    }
  }

  private synchronized @Nullable Waiting next() {
    delivering = !waiting.isEmpty();
    overflowed &= delivering;
    return waiting.poll();
  }

  private void deliverAll() {
    for (Waiting next = next(); next != null; next = next()) {
      for (EventListener listener : instance.offer().listeners()) {
        deliver(next.event(), listener);
      }
      next.then().run();
    }
  }

  /** It does not acquire the instance, or a listener that hangs would keep it from closing. */
  private void deliver(Event event, EventListener listener) {
    try {
      Event copy = new Event(event.type(), PlainJson.toMap(PlainJson.object(event.data())));
      instance.enter(
          () -> {
            listener.onEvent(copy);
            return copy;
          });
    } catch (Exception | Error e) {
      log.warn("Plugin {} failed on {}: {}", instance.id(), event.type(), Failures.describe(e));
    }
  }
}
