package dev.pluginhost.serve.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.serve.http.AccessToken;
import dev.pluginhost.serve.http.HttpOptions;
import dev.pluginhost.testing.BrowserCases;
import dev.pluginhost.testing.FakeScheduler;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.LocalFakeServer;
import dev.pluginhost.testing.Ports;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import dev.pluginhost.upstream.oauth.ProtectedServer;
import java.net.InetAddress;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Sets the stage for the cases in {@code src/test/browser}, which share one host. */
@Tag("needs-node")
class DashboardIT {
  private static final String TOOLS_OF_NOTES =
      """
      [{'name': 'markup', 'description': '%1$s', 'inputSchema': {'type': 'object', 'required': ['n'],
         'properties': {'n': {'type': 'integer', 'description': '%1$s'}}}},
       {'name': 'order', 'description': 'Places an order', 'inputSchema': {'type': 'object',
         'required': ['speed', 'address'], 'additionalProperties': false,
         'properties': {
           'speed': {'type': 'string', 'enum': ['normal', 'express']},
           'address': {'$ref': '#/$defs/address'},
           'lines': {'type': 'array', 'items': {'type': 'object',
             'properties': {'count': {'type': 'integer', 'minimum': 1}}}},
           'note': {'anyOf': [{'type': 'string', 'maxLength': 40}, {'type': 'null'}]},
           'tag': {'type': 'string'}},
         '$defs': {'address': {'type': 'object', 'required': ['city'], 'properties': {
           'city': {'type': 'string', 'description': 'Where it goes'},
           'forward': {'$ref': '#/$defs/address'}}}}}},
       {'name': 'odd', 'inputSchema': {'type': 'object',
         'properties': {'a': {'pattern': '(unclosed'}, 'b': true, 'c': {'type': 7, 'enum': 'x'}}}}]
      """
          .formatted("<img src=x onerror=alert(1)><b>bold</b>");

  @RegisterExtension final World world = new World();

  private final LocalFakeServer notes = world.local("notes");
  private final FakeServer shop = world.remote("shop");
  private final ProtectedServer guarded = new ProtectedServer(world);
  private final Path second = TestFiles.folder(world.root.resolve("second"));
  private final int port = Ports.reserve();
  private RunningHost host;

  @TestFactory
  Stream<DynamicTest> inABrowser() {
    BrowserCases cases = new BrowserCases(world, this::perform);
    notes.set(
        "extra-tools", TestFiles.json("{'all':" + TOOLS_OF_NOTES + "}").get("all").toString());
    shop.set("extra-tools", reports(320).toString());
    ObjectNode config = World.configOf(notes, shop, world.remote("<i>far</i>/ é"));
    config.withObject("/mcp").set("guarded", guarded.config("{}").at("/mcp/a"));
    config.putObject("permission").put("notes_cwd", "ask");
    TestFiles.write(world.project.resolve("opencode.json"), config.toString());
    world.write("plugins/broken.jar", "This is no jar.");
    startHost();
    return cases.tests();
  }

  private Object perform(String verb, List<String> with) {
    Map<String, FakeServer> servers = Map.of("notes", notes, "shop", shop);
    switch (verb) {
      case "link" -> {
        return world.run("dashboard", "--no-browser", "--json").json().path("url").asText();
      }
      case "linkToSecond" -> {
        return world
            .run("dashboard", "--no-browser", "--json", "--directory", second.toString())
            .json()
            .path("url")
            .asText();
      }
      case "token" -> {
        return World.TOKEN;
      }
      case "shortPass" -> {
        return passes().passUntil(Instant.now().plusSeconds(3).getEpochSecond());
      }
      case "events" -> {
        return servers.get(with.get(0)).events(with.get(1));
      }
      case "set" -> servers.get(with.get(0)).set(with.get(1), with.get(2));
      case "clear" -> servers.get(with.get(0)).clear(with.get(1));
      case "killNotes" -> notes.kill();
      case "revokeLogins" -> guarded.revokeAll();
      case "stopHost" -> host.close();
      case "startHost" -> startHost();
      case "addServer" ->
          host.send(
              "PUT",
              "/api/experimental/mcp/" + with.get(0),
              Json.object().set("config", world.remote(with.get(0)).entry()).toString());
      case "writeInSecond" -> TestFiles.write(second.resolve(with.get(0)), with.get(1));
      case "openSecond" ->
          host.api("/api/mcp?directory=" + URLEncoder.encode(second.toString(), UTF_8));
      default -> throw new IllegalArgumentException("The stage cannot " + verb);
    }
    return true;
  }

  private void startHost() {
    host = world.closeLater(RunningHost.fromJar(world, port));
  }

  /** As of a replica, whose passes the host takes too. */
  private static Passes passes() {
    AccessToken token = new AccessToken(World.TOKEN);
    return new Passes(
        new HttpOptions(InetAddress.getLoopbackAddress(), 0, token, true, false),
        new FakeScheduler());
  }

  private static ArrayNode reports(int count) {
    ArrayNode tools = Json.array();
    IntStream.range(0, count)
        .forEach(
            number ->
                tools
                    .addObject()
                    .put("name", "report_" + number)
                    .put("description", number == 271 ? "Lists overdue invoices" : "A report")
                    .putObject("inputSchema")
                    .put("type", "object"));
    return tools;
  }
}
