package dev.pluginhost.serve.access;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.serve.http.Grant;
import dev.pluginhost.testing.FakeScheduler;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class NamedTokensTest {
  @RegisterExtension final World world = new World();

  @Test
  void onlyTheHashIsStoredAndOnlyTheWholeTokenIsRecognised() {
    String token = world.run("token", "create", "alice", "--tools", "a_*").out().strip();
    world.run("token", "create", "bob", "--tools", "*");

    assertThat(tokens().recognise(token).orElseThrow().limits())
        .contains(new Grant.Limits(world.project, List.of("a_*")));
    assertThat(TestFiles.read(fileOf("alice")))
        .doesNotContain(token.substring(token.indexOf('.') + 1));
    assertThat(
            List.of(token.replace("alice", "bob"), "ph_alice." + "0".repeat(64), token + "0", ""))
        .allMatch(wrong -> tokens().recognise(wrong).isEmpty());
  }

  @Test
  void aTokenExpires() throws IOException {
    FakeScheduler clock = new FakeScheduler();
    NamedTokens tokens = new NamedTokens(world.environment(), clock::now);
    String token = tokens.create("brief", Optional.empty(), Optional.of(Duration.ofDays(1)));

    clock.advance(Duration.ofDays(1).minusMillis(1));
    assertThat(tokens.recognise(token)).isPresent();
    clock.advanceMillis(1);
    assertThat(tokens.recognise(token)).isEmpty();
  }

  @Test
  void aTakenNameKeepsItsToken() {
    String token = world.run("token", "create", "alice", "--metrics").out().strip();
    World.Ran again = world.run("token", "create", "alice", "--tools", "*");

    assertThat(again.exitCode()).isEqualTo(1);
    assertThat(again.out()).isEmpty();
    assertThat(again.err()).contains("already named");
    assertThat(tokens().recognise(token).orElseThrow().limits()).isEmpty();
  }

  @Test
  void aDamagedFileAllowsNothingAndIsNamed() {
    String token =
        world.run("token", "create", "alice", "--tools", "a_*", "--days", "1").out().strip();
    String good = TestFiles.read(fileOf("alice"));

    for (String key : List.of("version", "use", "project", "tools", "expires", "sha256")) {
      TestFiles.write(
          fileOf("alice"),
          TestFiles.unchecked(() -> (ObjectNode) Json.parse(good)).put(key, 7).toString());
      assertThat(tokens().recognise(token)).as(key).isEmpty();
      World.Ran list = world.run("token", "list");
      assertThat(list.exitCode()).isEqualTo(1);
      assertThat(list.out()).contains("token-alice.json");
    }
    assertThat(world.run("token", "revoke", "alice").exitCode()).isZero();
  }

  @Test
  void aLifetimePastTheLimitIsRefused() {
    assertThat(world.run("token", "create", "alice", "--tools", "*", "--days", "36501").err())
        .contains("1 to 36500");
  }

  @Test
  void theListSaysWhatEachAllows() {
    world.variables.put("PLUGIN_HOST_TOKENS_DIR", "for-replicas");
    Path elsewhere = world.root.resolve("on-another-machine");
    world.run("token", "create", "scraper", "--metrics");
    World.Ran created =
        world.run("token", "create", "alice", "--tools", "a_*, b_x", "--directory", "" + elsewhere);

    assertThat(created.err()).contains("does not exist on this machine");
    assertThat(world.project.resolve("for-replicas/token-alice.json")).exists();
    assertThat(world.run("token", "list").out().lines())
        .satisfiesExactly(
            head -> assertThat(head).startsWith("NAME"),
            alice -> assertThat(alice).contains("alice", elsewhere.toString(), "a_*, b_x"),
            scraper -> assertThat(scraper).contains("scraper", "/metrics"));
    assertThat(world.run("token", "list", "--json").out()).contains("b_x").doesNotContain("sha256");
  }

  @Test
  void aWrongCommandLineMakesNoToken() {
    for (String line :
        List.of(
            "alice",
            "alice --metrics --tools a",
            "alice --tools a,,b",
            "alice --tools a --days 0",
            "alice --tools a --directory absent",
            "alice --metrics --directory .",
            "../alice --metrics",
            "Alice --metrics")) {
      assertThat(world.run(("token create " + line).split(" ")).exitCode()).as(line).isEqualTo(2);
    }
    assertThat(tokens().names()).isEmpty();
    assertThat(world.run("token", "revoke", "../x").err()).contains("No token is named");
  }

  private NamedTokens tokens() {
    return new NamedTokens(world.environment(), Instant::now);
  }

  private Path fileOf(String name) {
    return world.environment().data().resolve("tokens/token-" + name + ".json");
  }
}
