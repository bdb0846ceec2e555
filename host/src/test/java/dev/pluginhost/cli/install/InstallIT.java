package dev.pluginhost.cli.install;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.pluginhost.app.Host;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.cli.client.Program;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.serve.http.HostRecord;
import dev.pluginhost.testing.AgentWorlds;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.Jar;
import dev.pluginhost.testing.JsonLines;
import dev.pluginhost.testing.OnDemandHosts;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import dev.pluginhost.upstream.process.ChildProcesses;
import dev.pluginhost.upstream.process.ProcessId;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

/** From installation to removal, with the commands that the agents' config then holds. */
class InstallIT {
  @RegisterExtension final World world = AgentWorlds.create();
  private final OnDemandHosts hosts = OnDemandHosts.of(world);
  private JsonLines claude;
  private long lastId;

  @Test
  @Tag("slow")
  void anAgentRidesOutACrashAndAnUpgradeAfterTheJarHasGone() throws Exception {
    String data = OS.WINDOWS.isCurrentOs() ? "it's & (däta)" : "it's \"däta\"";
    world.variables.put("XDG_DATA_HOME", world.root.resolve(data).toString());
    FakeServer server = world.remote("a");
    TestFiles.write(world.project.resolve("named.json"), World.configOf(server).toString());
    world.variables.put("OPENCODE_CONFIG", "named.json");
    world.variables.put("OPENCODE_PERMISSION", "{\"a_pid\": \"deny\"}");
    Path download = Files.copy(Jar.PATH, world.root.resolve("download.jar"));
    assertThat(run(download, "install", "claude"))
        .contains("Wrote", ".claude.json", "settings.json", "plugin-host trust");
    Path moved = Files.move(download, world.root.resolve("moved.jar"));

    makeClassArchive();
    attachAsConfigured();
    assertThat(call("a_echo").at("/result/content/0/text").asText()).isEqualTo("hi");
    assertThat(runHookAsConfigured()).isEqualTo(TestFiles.json("{'type': 'text', 'text': ''}"));
    server.set("hold");
    ObjectNode streamed =
        TestFiles.json(
            "{'name': 'a_hold', 'arguments': {'stream': true}, '_meta': {'progressToken': 1}}");
    claude.send(JsonRpc.request(99, "tools/call", streamed));
    claude.await(line -> line.at("/params/progress").asInt() == 1);
    hosts.kill();
    assertThat(claude.answerTo(99).toString()).contains("may have run");
    assertThat(call("a_echo").at("/result/content/0/text").asText()).isEqualTo("hi");

    ProcessId old = hosts.only();
    server.set("hold");
    claude.send(JsonRpc.request(100, "tools/call", params("a_hold")));
    Wait.until(() -> server.runsOf("a_hold") == 1);
    try (FileSystem jar = FileSystems.newFileSystem(moved)) {
      Files.writeString(jar.getPath("next-release"), "");
    }
    assertThat(run(moved, "install", "claude")).contains("Unchanged", "ends as soon as");
    server.clear("hold");
    assertThat(claude.answerTo(100).at("/result/content/0/text").asText()).isEqualTo("ran hold");
    Wait.until(() -> !old.isAlive());
    assertThat(call("a_echo").at("/result/content/0/text").asText()).isEqualTo("hi");
    assertThat(server.runsOf("a_echo")).isEqualTo(3);
    assertThat(hosts.running()).extracting(HostRecord::port).containsExactly(hosts.port);
    assertThat(run(moved, "install", "claude")).contains("already").doesNotContain("ends");

    assertThat(world.run("uninstall", "claude").out()).contains("ends as soon as");
    Wait.until(() -> hosts.running().isEmpty());
    assertThat(world.home.resolve(".claude.json")).doesNotExist();
    if (OS.WINDOWS.isCurrentOs()) {
      // The agent's attach kept its jar locked.
      claude.close();
      Wait.until(() -> world.run("uninstall", "claude").out().contains("Removed"));
    }
    assertThat(Program.folder(world.environment())).doesNotExist();
  }

  @Test
  void openCodeGetsOneFileAndLosesItAgain() {
    Path config = world.write("opencode.json", "{}");
    Path bridge = world.configFolder.resolve("plugins/plugin-host.js");

    assertThat(run(Jar.PATH, "install", "cursor", "--print"))
        .contains("mcpServers", Jar.PATH.getFileName().toString());
    assertThat(Program.folder(world.environment())).doesNotExist();
    String printed = run(Jar.PATH, "install", "opencode", "--print");
    assertThat(Program.folder(world.environment())).doesNotExist();
    JsonNode report = JsonLines.parse(run(Jar.PATH, "install", "opencode", "--json"));
    assertThat(report.path("files"))
        .containsExactly(Json.object().put("path", bridge.toString()).put("change", "created"));
    assertThat(AgentCheck.ofAll(world.environment()))
        .singleElement()
        .asString()
        .contains("the program runs");
    assertThat(bridge).hasContent(printed);
    assertThat(TestFiles.under(world.configFolder)).containsExactlyInAnyOrder(config, bridge);
    assertThat(world.run("uninstall", "cursor", "--purge").out())
        .contains("not installed", "still use: " + bridge);
    assertThat(Program.argumentFile(world.environment())).exists();

    assertThat(world.run("uninstall", "opencode").out()).contains("Removed " + bridge);
    assertThat(TestFiles.under(world.configFolder)).containsExactly(config);
    assertThat(config).hasContent("{}");
    assertThat(Program.folder(world.environment())).doesNotExist();
  }

  private String run(Path jar, String... arguments) {
    World.Ran ran = Jar.run(world, Jar.command(world, jar, arguments));
    assertThat(ran.exitCode()).as(ran.err()).isZero();
    return ran.out();
  }

  /** As the first host does after a while. With {@code -Xshare:on} a JVM needs it to be usable. */
  private void makeClassArchive() throws Exception {
    Environment environment = world.environment();
    Path jar =
        TestFiles.under(Program.folder(environment)).stream()
            .filter(file -> file.endsWith("plugin-host.jar"))
            .findFirst()
            .orElseThrow();
    try (Host parts = Host.create(environment, new Secrets(), Optional.empty())) {
      new ClassArchive(environment, parts.get(ChildProcesses.class)).make(jar);
    }
    assertThat(jar.resolveSibling(ClassArchive.OPTIONS)).content().contains("classes.jsa");
    List<String> command = new ArrayList<>(Program.installed(environment).commandLine("--version"));
    command.add(1, "-Xshare:on");
    assertThat(Jar.run(world, Jar.command(world).command(command)).out()).startsWith("plugin-host");
  }

  private void attachAsConfigured() {
    claude = JsonLines.with(world, commandOf(read(".claude.json").at("/mcpServers/plugin-host")));
    claude.send(JsonRpc.request(++lastId, "initialize", Json.object()));
    claude.send(JsonRpc.request(++lastId, "tools/list", Json.object()));
    assertThat(claude.answerTo(lastId).toString()).contains("a_echo").doesNotContain("a_pid");
  }

  private JsonNode runHookAsConfigured() {
    JsonNode hook = read(".claude/settings.json").at("/hooks/PreToolUse/0/hooks/0");
    ObjectNode params = Json.object().set("name", hook.path("tool"));
    params
        .putObject("arguments")
        .<ObjectNode>setAll((ObjectNode) hook.path("input"))
        .put("cwd", world.project.toString())
        .put("tool_name", "Bash")
        .put("tool_input", "{}");
    claude.send(JsonRpc.request(++lastId, "tools/call", params));
    return claude.answerTo(lastId).at("/result/content/0");
  }

  private ProcessBuilder commandOf(JsonNode entry) {
    List<String> command = Lists.newArrayList(entry.path("command").asText());
    entry.path("args").forEach(argument -> command.add(argument.asText()));
    return Jar.command(world).command(command);
  }

  private JsonNode read(String file) {
    return JsonLines.parse(TestFiles.read(world.home.resolve(file)));
  }

  private JsonNode call(String tool) {
    claude.send(JsonRpc.request(++lastId, "tools/call", params(tool)));
    return claude.answerTo(lastId);
  }

  private static ObjectNode params(String tool) {
    ObjectNode params = Json.object().put("name", tool);
    params.putObject("arguments").put("text", "hi").put("tag", tool);
    return params;
  }
}
