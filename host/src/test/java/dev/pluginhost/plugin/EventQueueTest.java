package dev.pluginhost.plugin;

import static dev.pluginhost.plugin.PluginWorld.await;
import static dev.pluginhost.plugin.PluginWorld.get;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.api.Event;
import dev.pluginhost.testing.RecordedLog;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class EventQueueTest {
  @RegisterExtension final PluginWorld world = new PluginWorld();
  @AutoClose private final RecordedLog log = new RecordedLog();

  @Test
  void aListenerThatHangsLosesTheOldestEventsAndHoldsUpNoOther() throws IOException {
    CompletableFuture<Void> hanging = new CompletableFuture<>();
    CompletableFuture<Void> release = new CompletableFuture<>();
    List<String> heardLate = new CopyOnWriteArrayList<>();
    List<String> heardAtOnce = new CopyOnWriteArrayList<>();
    TestPlugin slow = new TestPlugin();
    slow.listeners.add(
        event -> {
          hanging.complete(null);
          release.get();
          heardLate.add(event.type());
        });
    TestPlugin quick = new TestPlugin();
    quick.listeners.add(event -> heardAtOnce.add(event.type()));
    world.put("slow", () -> slow);
    world.put("quick", () -> quick);
    ProjectPlugins plugins = world.load();
    plugins.publish(new Event("first", Map.of()));
    get(hanging);

    IntStream.rangeClosed(0, EventQueue.CAPACITY)
        .forEach(number -> plugins.publish(new Event("e" + number, Map.of())));
    await(() -> assertThat(heardAtOnce).contains("e1000"));
    await(() -> assertThat(log.text()).contains("Plugin slow is 1000 events behind"));
    release.complete(null);

    await(() -> assertThat(heardLate).startsWith("first", "e1").endsWith("e1000"));
  }
}
