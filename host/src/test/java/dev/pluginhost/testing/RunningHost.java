package dev.pluginhost.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.inject.Module;
import dev.pluginhost.app.Host;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.serve.http.AccessToken;
import dev.pluginhost.serve.http.HttpOptions;
import java.net.InetAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/** A host that listens, as its clients see it. */
public final class RunningHost implements AutoCloseable {
  static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public final int port;
  private final Host host;
  private final Process process;
  private final Path log;

  private RunningHost(int port, Host host, Process process, Path log) {
    this.port = port;
    this.host = host;
    this.process = process;
    this.log = log;
  }

  public static RunningHost inThisJvm(
      Environment environment, boolean opensOwnProject, Module... more) {
    HttpOptions http =
        new HttpOptions(
            InetAddress.getLoopbackAddress(), 0, new AccessToken(World.TOKEN), true, true);
    Host host = Host.create(environment, new Secrets(), Optional.of(http), more);
    return new RunningHost(
        TestFiles.unchecked(() -> host.listen(opensOwnProject)).port(), host, null, null);
  }

  public static RunningHost fromJar(World world, int port, String... arguments) {
    SharedArchives.lendWorkersTo(world);
    ProcessBuilder command = Jar.command(world, "serve", "--port", Integer.toString(port));
    command.command().addAll(List.of(arguments));
    Path log = TestFiles.unchecked(() -> Files.createTempFile(world.root, "host", ".log"));
    Process process =
        TestFiles.unchecked(command.redirectErrorStream(true).redirectOutput(log.toFile())::start);
    RunningHost host = new RunningHost(port, null, process, log);
    Wait.until(() -> !process.isAlive() || host.log().contains("Serving"));
    assertThat(process.isAlive()).as(host.log()).isTrue();
    return host;
  }

  public String url() {
    return "http://127.0.0.1:" + port;
  }

  /** A part of a host in this JVM. */
  public <T> T get(Class<T> type) {
    return host.get(type);
  }

  /** The process of a host that was started from the jar. */
  public Process process() {
    return process;
  }

  /** What a host that was started from the jar has printed. */
  public String log() {
    return TestFiles.read(log);
  }

  public Agent agent() {
    return agent("/mcp");
  }

  public Agent agent(String path) {
    return agent(path, Json.object());
  }

  public Agent agent(String path, ObjectNode capabilities) {
    return new Agent(url() + path, capabilities);
  }

  /** A request with the token; {@code headers} are names and values, and replace the usual ones. */
  public HttpResponse<String> send(String method, String path, String body, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url() + path))
            .timeout(Wait.LIMIT)
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .header("Authorization", "Bearer " + World.TOKEN);
    for (int i = 0; i < headers.length; i += 2) {
      request.setHeader(headers[i], headers[i + 1]);
    }
    return TestFiles.unchecked(
        () -> HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString()));
  }

  /** The body of a GET that must succeed. */
  public JsonNode api(String path) {
    HttpResponse<String> response = send("GET", path, "");
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return TestFiles.unchecked(() -> Json.parse(response.body()));
  }

  public void command(String server, String verb) {
    assertThat(send("POST", "/api/experimental/mcp/" + server + "/" + verb, "").statusCode())
        .isEqualTo(204);
  }

  /** A server's status object, or a missing node. */
  public JsonNode status(String server) {
    return api("/api/mcp")
        .path("data")
        .valueStream()
        .filter(entry -> entry.path("name").asText().equals(server))
        .map(entry -> entry.path("status"))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  public JsonNode awaitState(String server, String state) {
    AtomicReference<JsonNode> seen = new AtomicReference<>();
    Wait.untilAsserted(
        () -> {
          seen.set(status(server));
          assertThat(seen.get().path("status").asText()).as("%s", seen.get()).isEqualTo(state);
        });
    return seen.get();
  }

  /** On Windows a signal is a kill, after which the host could end none of its children. */
  static void endWithChildren(ProcessHandle host) {
    List<ProcessHandle> family = Stream.concat(Stream.of(host), host.descendants()).toList();
    family.forEach(ProcessHandle::destroyForcibly);
    Wait.until(() -> family.stream().noneMatch(ProcessHandle::isAlive));
  }

  @Override
  public void close() {
    if (host != null) {
      host.close();
    } else {
      if (process.supportsNormalTermination()) {
        process.destroy();
      } else {
        endWithChildren(process.toHandle());
      }
      Wait.get(process.onExit());
    }
  }
}
