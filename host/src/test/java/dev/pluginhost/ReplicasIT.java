package dev.pluginhost;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.Installed;
import dev.pluginhost.testing.Ports;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestCertificate;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.TokenHolder;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Two replicas behind nginx, with the file of {@code src/deploy}, and with its affinity removed.
 */
@Tag("needs-node")
class ReplicasIT {
  private static final int AGENTS_PER_PROXY = 4;
  private static final int CALLS_PER_PHASE = 20;

  @RegisterExtension final World world = new World();
  private final Map<String, Integer> statusByTag = new ConcurrentHashMap<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private volatile boolean calling = true;

  @Test
  @Tag("slow")
  void killingAReplicaLosesNoSessionAndRunsNoCallTwice() throws Exception {
    world.closeLater(threads::shutdownNow);
    world.variables.put("PLUGIN_HOST_TOKENS_DIR", world.root.resolve("tokens").toString());
    String limited = world.run("token", "create", "team", "--tools", "a_*").out().strip();
    List<Replica> replicas = List.of(replica("first"), replica("second"));
    TestCertificate certificate = TestCertificate.create(world, "EC");
    List<TokenHolder> agents = new ArrayList<>();
    for (boolean affinity : List.of(true, false)) {
      String url = nginx(replicas, certificate, affinity);
      for (int i = 0; i < AGENTS_PER_PROXY; i++) {
        agents.add(
            new TokenHolder(certificate.client(), url, i % 2 == 0 ? World.TOKEN : limited)
                .connect());
      }
    }
    List<AtomicInteger> answered = agents.stream().map(agent -> new AtomicInteger()).toList();
    List<Future<?>> loops = new ArrayList<>();
    for (int i = 0; i < agents.size(); i++) {
      int number = i;
      loops.add(
          threads.submit(() -> callSteadily(agents.get(number), number, answered.get(number))));
    }
    awaitMoreAnswers(answered, loops);
    assertThat(servedAgent(replicas, 0)).as("with affinity").hasSize(1);
    assertThat(servedAgent(replicas, AGENTS_PER_PROXY)).as("without").hasSize(2);

    // One call is certain to be under way: the proxy must not send it to the other replica.
    Replica victim = servedAgent(replicas, 0).get(0);
    victim.server.set("hold");
    Future<HttpResponse<String>> cutOff =
        threads.submit(() -> agents.get(0).call("a_hold", "held"));
    Wait.until(() -> victim.server.runsOf("held") == 1);
    Wait.get(victim.host.process().destroyForcibly().onExit());
    victim.server.clear("hold");
    assertThat(cutOff.get().statusCode()).isEqualTo(502);

    awaitMoreAnswers(answered, loops);
    calling = false;
    for (Future<?> loop : loops) {
      loop.get();
    }
    List<String> runs =
        replicas.stream().flatMap(replica -> replica.server.events("tools/call").stream()).toList();
    assertThat(runs).doesNotHaveDuplicates();
    assertThat(Set.copyOf(runs))
        .containsAll(Maps.filterValues(statusByTag, status -> status == 200).keySet());
    assertThat(statusByTag.values()).isSubsetOf(200, 502);
    assertThat(Collections.frequency(statusByTag.values(), 502)).isLessThanOrEqualTo(agents.size());
  }

  /** Each has a server of its own, which tells where a call went. */
  private record Replica(RunningHost host, FakeServer server) {}

  private Replica replica(String name) {
    FakeServer server = world.remote(name);
    Path home = TestFiles.folder(world.root.resolve(name));
    TestFiles.write(
        home.resolve(".config/opencode/opencode.json"),
        Json.object().set("mcp", Json.object().set("a", server.entry())).toString());
    world.variables.put("HOME", home.toString());
    RunningHost host = world.startJar("--behind-tls-proxy");
    host.awaitState("a", "connected");
    return new Replica(host, server);
  }

  private void callSteadily(TokenHolder agent, int number, AtomicInteger answered) {
    for (int call = 0; calling; call++) {
      String tag = "agent" + number + "-" + call;
      HttpResponse<String> response = agent.call("a_echo", tag);
      statusByTag.put(tag, response.statusCode());
      if (response.statusCode() != 502) {
        assertThat(Agent.textOf(TokenHolder.json(response))).isEqualTo(tag);
        answered.incrementAndGet();
      }
    }
  }

  private static void awaitMoreAnswers(List<AtomicInteger> answered, List<Future<?>> loops)
      throws Exception {
    answered.forEach(count -> count.set(0));
    Wait.until(
        () ->
            loops.stream().anyMatch(Future::isDone)
                || answered.stream().allMatch(count -> count.get() >= CALLS_PER_PHASE));
    for (Future<?> failed : loops.stream().filter(Future::isDone).toList()) {
      failed.get();
    }
  }

  private static List<Replica> servedAgent(List<Replica> replicas, int number) {
    return replicas.stream()
        .filter(
            replica ->
                replica.server.events("tools/call").stream()
                    .anyMatch(tag -> tag.startsWith("agent" + number + "-")))
        .toList();
  }

  /** Starts nginx, and returns the address of {@code /mcp} there. */
  private String nginx(List<Replica> replicas, TestCertificate certificate, boolean affinity)
      throws IOException {
    int port = Ports.reserve();
    Path folder = TestFiles.folder(world.root.resolve("nginx" + port));
    TestFiles.write(folder.resolve("certificate.pem"), certificate.certificate());
    TestFiles.write(folder.resolve("key.pem"), certificate.key());
    String site =
        TestFiles.read(TestFiles.PROJECT_ROOT.resolve("src/deploy/nginx.conf"))
            .replace("/etc/plugin-host", folder.toString())
            .replace(":4747", ":" + replicas.get(0).host.port)
            .replace(":4748", ":" + replicas.get(1).host.port)
            .replace("listen 443", "listen 127.0.0.1:" + port)
            .replace("hash $", affinity ? "hash $" : "# hash $");
    Path config =
        TestFiles.write(
            folder.resolve("nginx.conf"),
            """
            daemon off; master_process off; pid nginx.pid; events {}
            http {
              access_log off; client_body_temp_path tmp; proxy_temp_path tmp;
              fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
              %s
            }"""
                .formatted(site));
    Path log = folder.resolve("nginx.log");
    Process nginx =
        new ProcessBuilder(
                Installed.program("nginx"), "-e", "stderr", "-p", "" + folder, "-c", "" + config)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    world.closeLater(() -> nginx.destroyForcibly().waitFor());
    Wait.until(() -> !nginx.isAlive() || isListening(port));
    assertThat(nginx.isAlive()).as(TestFiles.read(log)).isTrue();
    return "https://127.0.0.1:" + port + "/mcp";
  }

  private static boolean isListening(int port) {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (IOException notYet) {
      return false;
    }
  }
}
