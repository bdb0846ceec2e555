package dev.pluginhost.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.DynamicTest;

/**
 * The cases of {@code src/test/browser}, in one headless Chromium. {@code -Dbrowser.case=WORD} runs
 * only those with that word in their name.
 */
public final class BrowserCases {
  private final JsonLines runner;
  private final BiFunction<String, List<String>, Object> stage;
  private int read;

  /** {@code stage} does what a case asks for by {@code stage.verb(arguments)}, and answers it. */
  public BrowserCases(World world, BiFunction<String, List<String>, Object> stage) {
    this.stage = stage;
    Path host = TestFiles.PROJECT_ROOT.toAbsolutePath().normalize().resolve("host");
    ProcessBuilder node =
        new ProcessBuilder("node", host.resolve("src/test/browser/runner.mjs").toString());
    node.environment().clear();
    node.environment().putAll(world.variables);
    node.environment().put("CHROMIUM", Installed.program("chromium"));
    node.environment().put("SCREENSHOTS", host.resolve("target/screenshots").toString());
    runner = JsonLines.with(world, node);
  }

  public Stream<DynamicTest> tests() {
    JsonNode greeting = next();
    assertThat(greeting.path("cases")).as(greeting.path("failure").asText()).isNotEmpty();
    return texts(greeting.path("cases")).stream()
        .filter(name -> name.contains(System.getProperty("browser.case", "")))
        .map(name -> dynamicTest(name, () -> run(name)));
  }

  private void run(String name) {
    runner.send(Json.object().put("run", name));
    JsonNode message = next();
    while (message.has("verb")) {
      runner.send(perform(message.path("verb").asText(), texts(message.path("arguments"))));
      message = next();
    }
    assertThat(message.has("failure"))
        .as("%s: %s", name, message.path("failure").asText())
        .isFalse();
  }

  private JsonNode perform(String verb, List<String> arguments) {
    try {
      return Json.object().set("answer", PlainJson.tree(stage.apply(verb, arguments)));
    } catch (RuntimeException | AssertionError e) {
      return Json.object().put("failure", e.toString());
    }
  }

  /** Waits longer than the browser does, whose failure says more. */
  private JsonNode next() {
    Awaitility.await()
        .atMost(Wait.LIMIT.multipliedBy(3))
        .pollInterval(Duration.ofMillis(10))
        .until(() -> runner.received.size() > read);
    return runner.received.get(read++);
  }

  private static List<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }
}
