package dev.pluginhost.released;

import static dev.pluginhost.released.ReleasedHome.OBSERVED;
import static dev.pluginhost.released.ReleasedHome.STATE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import dev.pluginhost.testing.Jar;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Today's program takes over from a host of release 0.1.0, dead or alive. */
class ReleasedProcessesIT {
  private static final String ADMIN_TOKEN = OBSERVED.at("/tokens/admin").asText();

  @RegisterExtension final World world = new World();
  private final ReleasedHome home = new ReleasedHome(world);

  @Test
  void theNextHostHasTheSamePortAndTokenAndContinuesSessions() throws Exception {
    Path log = world.root.resolve("host.log");
    ProcessBuilder command = Jar.command(world, "serve", "--on-demand");
    command.environment().remove("PLUGIN_HOST_TOKEN");
    Process host = start(command.redirectErrorStream(true).redirectOutput(log.toFile()));
    Wait.until(() -> !host.isAlive() || TestFiles.read(log).contains("Serving"));
    String url = "http://127.0.0.1:" + home.hostPort;
    assertThat(TestFiles.read(log)).contains(url);

    String shop = URLEncoder.encode(home.path("shop").toString(), UTF_8);
    HttpRequest list =
        HttpRequest.newBuilder(URI.create(url + "/mcp?directory=" + shop))
            .timeout(Wait.LIMIT)
            .header("Authorization", "Bearer " + ADMIN_TOKEN)
            .header("Mcp-Session-Id", OBSERVED.path("session").asText())
            .POST(
                HttpRequest.BodyPublishers.ofString(
                    "{\"jsonrpc\": \"2.0\", \"id\": 2, \"method\": \"tools/list\"}"))
            .build();
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    assertThat(client.send(list, HttpResponse.BodyHandlers.ofString()).body())
        .contains("notes_read");
  }

  @Test
  void aCommandFindsAHostThatStillRunsAndAcceptsItsProof() {
    assertThat(world.runWithToken(ADMIN_TOKEN, "stop").exitCode())
        .as("its host is dead")
        .isEqualTo(3);
    int port = home.remote.port();
    ObjectNode record = (ObjectNode) home.json(STATE + "hosts/" + home.hostPort + ".json");
    identify(record.put("port", port), ProcessHandle.current());
    TestFiles.write(home.path(STATE + "hosts/" + port + ".json"), record.toString());
    home.remote
        .on(
            "GET /health",
            call -> {
              String challenge =
                  call.exchange().getRequestURI().getQuery().replace("challenge=", "");
              String proof =
                  Hashing.hmacSha256(ADMIN_TOKEN.getBytes(UTF_8))
                      .hashString("proof:" + port + ":" + challenge, UTF_8)
                      .toString();
              call.respond(200, TestFiles.json("{}").put("proof", proof));
            })
        .on(
            "GET /api/tool",
            call -> call.respond(200, TestFiles.json("{'data': [{'name': 'of_old'}]}")));

    for (String list : List.of("project", "bridge", "mcp", "plugin")) {
      home.remote.on("GET /api/" + list, call -> call.respond(200, TestFiles.json("{'data': []}")));
    }

    World.Ran ran =
        world.runWithToken(ADMIN_TOKEN, "tools", "--directory", world.project.toString());

    assertThat(ran.out()).as(ran.err()).contains("of_old");
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "Only there did the release record groups")
  void theGroupOfADeadHostIsEnded() throws IOException {
    assertThatAnOrphanIsEnded("/leader");
  }

  @Test
  void theTrackedChildrenOfADeadHostAreEnded() throws IOException {
    assertThatAnOrphanIsEnded("/members/0");
  }

  /** Puts a living process in the place of one that a record has at {@code pointer}. */
  private void assertThatAnOrphanIsEnded(String pointer) throws IOException {
    Path file =
        TestFiles.under(home.path(STATE + "processes")).stream()
            .filter(record -> ReleasedHome.parse(TestFiles.read(record)).at(pointer).isObject())
            .findFirst()
            .orElseThrow();
    Process orphan = start(new ProcessBuilder(world.local("orphan").command()));
    JsonNode record = ReleasedHome.parse(TestFiles.read(file));
    identify(record.withObject(pointer), orphan.toHandle());
    TestFiles.write(file, record.toString());

    world.start().api("/api/mcp");

    assertThat(Wait.get(orphan.onExit()).exitValue()).as("it was signalled").isNotZero();
    Wait.untilAsserted(() -> assertThat(file).doesNotExist());
  }

  /** The way in which the release tells a process from a later one with its id. */
  private static void identify(ObjectNode record, ProcessHandle process) {
    record.put("pid", process.pid());
    if (OS.LINUX.isCurrentOs()) {
      String boot = TestFiles.read(Path.of("/proc/sys/kernel/random/boot_id")).strip();
      String stat = TestFiles.read(Path.of("/proc/" + process.pid() + "/stat"));
      String afterName = stat.substring(stat.lastIndexOf(") ") + 2);
      record.put("started", boot + "/" + Splitter.on(' ').splitToList(afterName).get(19));
    } else {
      record.put("started", process.info().startInstant().orElseThrow().toString());
    }
  }

  private Process start(ProcessBuilder command) throws IOException {
    Process process = command.start();
    world.closeLater(() -> Wait.get(process.destroyForcibly().onExit()));
    return process;
  }
}
