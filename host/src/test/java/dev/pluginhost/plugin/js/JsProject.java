package dev.pluginhost.plugin.js;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.config.PluginConfig;
import dev.pluginhost.config.PluginEntry;
import dev.pluginhost.config.Setting;
import dev.pluginhost.config.Settings;
import dev.pluginhost.plugin.Contributions;
import dev.pluginhost.plugin.PluginKind;
import dev.pluginhost.plugin.PluginManager;
import dev.pluginhost.plugin.PluginPrompt;
import dev.pluginhost.plugin.PluginStatus;
import dev.pluginhost.plugin.PluginTool;
import dev.pluginhost.plugin.PluginWorld;
import dev.pluginhost.plugin.ProjectPlugins;
import dev.pluginhost.plugin.hooks.ThroughHooks;
import dev.pluginhost.protocol.call.CallHandler;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.protocol.call.Invocation;
import dev.pluginhost.protocol.call.Reply;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** A project with one config folder, and an agent that calls its plugins. */
final class JsProject implements Caller, AutoCloseable {
  static final Duration LIMIT = Duration.ofMinutes(2);

  final Path directory;
  final List<PluginEntry> entries = new ArrayList<>();
  final List<String> progress = new CopyOnWriteArrayList<>();
  final List<String> asked = new CopyOnWriteArrayList<>();
  ObjectNode document = Json.object();
  Settings settings = Settings.DEFAULTS;
  Optional<Environment> environment = Optional.empty();
  ProjectPlugins plugins;
  private final PluginManager manager;

  JsProject(Path directory, PluginManager manager) {
    this.directory = directory;
    this.manager = manager;
  }

  /** JSON in which single quotes stand for double ones. */
  static ObjectNode json(String text) {
    try {
      return (ObjectNode) Json.parse(text.replace('\'', '"'));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A 1.x plugin with a tool for each name, followed by the body of its function. */
  static String toolPlugin(String... namesAndBodies) {
    StringBuilder tools = new StringBuilder();
    for (int i = 0; i < namesAndBodies.length; i += 2) {
      tools.append(
          "%s: {description: '', args: {}, async execute(args, context) { %s }},"
              .formatted(namesAndBodies[i], namesAndBodies[i + 1]));
    }
    return "export default async (input, options) => ({tool: {" + tools + "}})";
  }

  Path folder() {
    return directory.resolve(".opencode");
  }

  /** Writes a file of the config folder. */
  Path write(String name, String content) throws IOException {
    Path file = folder().resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, content);
  }

  JsProject configure(String spec, String options) {
    entries.add(new PluginEntry(spec, json(options), folder()));
    return this;
  }

  void useEngine(String engine) {
    settings = settings.with(Setting.ENGINE, TextNode.valueOf(engine));
  }

  boolean isOnBun() {
    return settings.choice(Setting.ENGINE).equals("bun");
  }

  PluginConfig config() {
    return new PluginConfig(
        directory,
        List.of(folder()),
        List.copyOf(entries),
        List.of(),
        document,
        settings,
        environment);
  }

  JsProject open() throws Exception {
    plugins = manager.open(config(), Set.of(PluginKind.JAVASCRIPT), () -> {});
    plugins.loaded().get(LIMIT.toSeconds(), SECONDS);
    return this;
  }

  /** As the next start of the host would, with what this one has saved. */
  JsProject reopen() throws Exception {
    plugins.close();
    PluginWorld.awaitFinished(plugins);
    return open();
  }

  /** Writes one plugin, opens the project, and insists that the plugin has loaded. */
  JsProject load(String name, String source) throws Exception {
    write(name, source);
    open();
    assertThat(plugins.statuses()).isNotEmpty().allSatisfy(it -> assertThat(it.error()).isEmpty());
    return this;
  }

  Contributions contributions() {
    return plugins.contributions();
  }

  PluginStatus status(String id) {
    return plugins.statuses().stream().filter(it -> it.id().equals(id)).findFirst().orElseThrow();
  }

  void awaitState(String id, PluginStatus.State state) {
    await().atMost(LIMIT).untilAsserted(() -> assertThat(status(id).state()).isEqualTo(state));
  }

  List<String> toolNames() {
    return contributions().tools().stream().map(PluginTool::name).toList();
  }

  PluginTool tool(String name) {
    assertThat(toolNames()).contains(name);
    return contributions().tools().get(toolNames().indexOf(name));
  }

  CompletableFuture<Reply> start(String tool, String arguments) {
    return ThroughHooks.call(plugins, invocation(tool, arguments), tool(tool).handler());
  }

  JsonNode call(String tool, String arguments) throws Exception {
    return resultOf(start(tool, arguments));
  }

  /** Calls, through the hooks, a server's tool that answers with its arguments as text. */
  JsonNode callServer(String tool, String arguments) throws Exception {
    CallHandler echo =
        call -> {
          ObjectNode result = Json.object();
          result
              .putArray("content")
              .addObject()
              .put("type", "text")
              .put("text", call.arguments().toString());
          return completedFuture(new Reply.Result(result));
        };
    return resultOf(ThroughHooks.call(plugins, invocation(tool, arguments), echo));
  }

  /** What the hooks make of a server's result. */
  JsonNode afterHooks(String result) throws Exception {
    CallHandler server = call -> completedFuture(new Reply.Result(json(result)));
    return resultOf(ThroughHooks.call(plugins, invocation("server_tool", "{}"), server));
  }

  String text(String tool) throws Exception {
    return text(tool, "{}");
  }

  String text(String tool, String arguments) throws Exception {
    JsonNode result = call(tool, arguments);
    assertThat(result.path("isError").asBoolean()).as("%s", result).isFalse();
    return textOf(result);
  }

  String failure(String tool, String arguments) throws Exception {
    JsonNode result = call(tool, arguments);
    assertThat(result.path("isError").asBoolean()).as("%s", result).isTrue();
    return textOf(result);
  }

  String prompt(String name, String text) throws Exception {
    PluginPrompt prompt =
        contributions().prompts().stream()
            .filter(it -> it.name().equals(name))
            .findFirst()
            .orElseThrow();
    JsonNode result =
        resultOf(prompt.handler().call(invocation(name, "{'arguments': '" + text + "'}")));
    return result.at("/messages/0/content/text").asText();
  }

  static JsonNode resultOf(CompletableFuture<Reply> reply) throws Exception {
    return ((Reply.Result) reply.get(LIMIT.toSeconds(), SECONDS)).value();
  }

  static String textOf(JsonNode result) {
    return result
        .path("content")
        .valueStream()
        .map(it -> it.path("text").asText())
        .collect(joining("|"));
  }

  /** Grants every permission but the one called "forbidden". */
  private Invocation invocation(String tool, String arguments) {
    ObjectNode params = Json.object().put("name", tool).set("arguments", json(arguments));
    return new Invocation(
        tool,
        params,
        this,
        (permission, patterns) -> {
          asked.add(permission + patterns);
          return completedFuture(!permission.equals("forbidden"));
        });
  }

  @Override
  public String sessionId() {
    return "ses_test";
  }

  @Override
  public void progress(ObjectNode params) {
    progress.add(params.path("message").asText());
  }

  @Override
  public boolean canElicit() {
    return false;
  }

  @Override
  public CompletableFuture<Reply> elicit(ObjectNode params) {
    throw new AssertionError("This agent cannot ask anybody");
  }

  @Override
  public void close() {
    if (plugins != null) {
      plugins.close();
    }
  }
}
