package dev.pluginhost.project;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.base.json.Json;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SearchLimitTest {
  @RegisterExtension final World world = new World();

  @Test
  void aSearchGivesAtMostFiftyHits() throws IOException {
    FakeServer server = world.remote("a");
    server.set(
        "extra-tools",
        IntStream.range(0, 60)
            .mapToObj("{\"name\": \"t%d\", \"description\": \"invoice\"}"::formatted)
            .collect(joining(",", "[", "]")));
    world.configure(server);

    String hits =
        world
            .start()
            .agent("/mcp?tools=search")
            .text("host_search_tools", "query", "invoice", "limit", 1000);

    assertThat(Json.parse(hits)).hasSize(50);
  }
}
