package dev.pluginhost.plugin.js;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.api.AfterHook;
import dev.pluginhost.api.BeforeHook;
import dev.pluginhost.api.DefinitionHook;
import dev.pluginhost.api.Event;
import dev.pluginhost.api.EventListener;
import dev.pluginhost.api.PluginContext;
import dev.pluginhost.api.Prompt;
import dev.pluginhost.api.ServerEntry;
import dev.pluginhost.api.Tool;
import dev.pluginhost.api.ToolCall;
import dev.pluginhost.api.ToolResult;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.base.platform.FileStamp;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.plugin.ChatHooks;
import dev.pluginhost.plugin.FinalCheck;
import dev.pluginhost.plugin.HostedPlugin;
import dev.pluginhost.plugin.OpenCodeNeeds;
import dev.pluginhost.plugin.PluginStatus;
import dev.pluginhost.plugin.UnavailableException;
import dev.pluginhost.plugin.js.npm.SuppliedPackages;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Stands in for a script: offers what its manifest lists, and passes each call on to it. */
final class JsPlugin implements HostedPlugin {
  private static final String DORMANCY = "dormancy";

  private final JsPluginSource source;
  private final ScriptLauncher launcher;

  /** An installed package's files are not watched, but an upgrade changes its manifest. */
  private final Map<Path, String> manifestStamp;

  /** By tool, through all runs of this version. */
  private final Map<String, JsonNode> needsOpenCode = new ConcurrentHashMap<>();

  private volatile JsonNode earlierNotes = MissingNode.getInstance();
  private volatile List<String> earlierParts = List.of();
  private volatile @Nullable ScriptSupervisor script;

  // The host tells a changed hook from an unchanged one by identity.
  private final ScriptHooks hooks = new ScriptHooks(this::request);
  private final BeforeHook before = hooks::before;
  private final FinalCheck evaluate = hooks::evaluate;
  private final List<AfterHook> after = List.of(hooks::after);
  private final List<DefinitionHook> define = List.of(this::define);
  private final List<EventListener> listeners = List.of(this::tell);

  JsPlugin(JsPluginSource source, Path entry, SuppliedPackages packages) {
    this.source = source;
    launcher = new ScriptLauncher(source, entry, packages);
    Path manifest = Files.isDirectory(entry) ? entry.resolve("package.json") : entry;
    manifestStamp = Map.of(manifest, FileStamp.of(manifest));
  }

  @Override
  public void start(PluginContext context)
      throws ScriptException, UnavailableException, InterruptedException {
    ScriptSupervisor supervisor = new ScriptSupervisor(source, launcher, context, earlierParts);
    script = supervisor;
    EngineChoice engine = launcher.engine();
    Optional<ScriptNotes> known =
        ScriptNotes.fromJson(earlierNotes)
            .filter(it -> it.files().entrySet().containsAll(manifestStamp.entrySet()));
    if (known.isPresent()) {
      known.get().nativeCode().ifPresent(engine::noteNativeCode);
      known.get().needsOpenCode().forEachEntry(needsOpenCode::put);
      known.get().files().forEach(this::recallImport);
    } else {
      launcher.lookForNativeCode();
    }
    if (known.isPresent() && supervisor.staysDormant(earlierNotes.path(DORMANCY))) {
      return;
    }
    try {
      supervisor.running();
    } catch (ScriptException e) {
      if (supervisor.lackedAnInstall() || engine.obstacle().isPresent()) {
        throw new UnavailableException(Text.of(e));
      }
      if (engine.status().lacking() && engine.isAutomatic()) {
        throw new ScriptException(Text.of(e) + "; " + engine.status().reason());
      }
      throw e;
    }
  }

  /** This run may never import the file, but what is known of the plugin still depends on it. */
  private void recallImport(Path file, String stamp) {
    if (!manifestStamp.containsKey(file)) {
      requireNonNull(script).imported().add(file, stamp);
    }
  }

  @Override
  public Map<String, ServerEntry> servers() {
    Map<String, ServerEntry> servers = new LinkedHashMap<>();
    listed("servers").forEachEntry((name, it) -> servers.put(name, new ServerEntry(toMap(it))));
    return servers;
  }

  @Override
  public List<Tool> tools() {
    listed("needsOpenCode").forEachEntry(needsOpenCode::putIfAbsent);
    return listed("tools").valueStream().map(this::tool).toList();
  }

  @Override
  public List<Prompt> prompts() {
    return listed("prompts").valueStream().map(this::prompt).toList();
  }

  @Override
  public List<BeforeHook> beforeHooks() {
    JsonNode offered = listed("hooks");
    List<BeforeHook> all = new ArrayList<>();
    if (offered.path("before").asBoolean()) {
      all.add(before);
    }
    if (offered.path("evaluate").asBoolean()) {
      all.add(evaluate);
    }
    return all;
  }

  @Override
  public List<AfterHook> afterHooks() {
    return listed("hooks").path("after").asBoolean() ? after : List.of();
  }

  @Override
  public List<DefinitionHook> definitionHooks() {
    return listed("hooks").path("define").asBoolean() ? define : List.of();
  }

  @Override
  public List<EventListener> listeners() {
    return listeners;
  }

  @Override
  public Optional<ChatHooks> chatHooks() {
    return Optional.of(new ScriptChat(this::request, listed("hooks")));
  }

  @Override
  public Optional<String> degradation() {
    return Optional.ofNullable(script).flatMap(ScriptSupervisor::degradation);
  }

  @Override
  public List<String> hooksWithoutEffect() {
    return listed("withoutEffect").valueStream().map(JsonNode::asText).toList();
  }

  @Override
  public Map<Path, String> importedFiles() {
    return Optional.ofNullable(script).map(it -> it.imported().stamps()).orElse(Map.of());
  }

  @Override
  public List<String> parts() {
    return listed("parts").valueStream().map(JsonNode::asText).toList();
  }

  @Override
  public void recallParts(List<String> parts) {
    earlierParts = parts;
  }

  @Override
  public JsonNode notes() {
    Map<Path, String> files = new HashMap<>(importedFiles());
    files.putAll(manifestStamp);
    ObjectNode notes =
        new ScriptNotes(files, launcher.engine().nativeCode(), Json.object().setAll(needsOpenCode))
            .toJson();
    Optional.ofNullable(script)
        .flatMap(ScriptSupervisor::dormancyNote)
        .ifPresent(note -> notes.set(DORMANCY, note));
    return notes;
  }

  @Override
  public void recallNotes(JsonNode notes) {
    earlierNotes = notes;
  }

  @Override
  public Optional<PluginStatus.Engine> engine() {
    return isDormant() ? Optional.empty() : Optional.of(launcher.engine().status());
  }

  @Override
  public boolean isDormant() {
    return Optional.ofNullable(script).filter(ScriptSupervisor::isDormant).isPresent();
  }

  @Override
  public Optional<String> declaredId() {
    return Optional.ofNullable(listed("id").textValue());
  }

  @Override
  public void close() {
    Optional.ofNullable(script).ifPresent(ScriptSupervisor::close);
  }

  private Tool tool(JsonNode definition) {
    String name = definition.path("name").asText();
    JsonNode needs = needsOpenCode.get(name);
    return new Tool(
        toMap(needs == null ? definition : OpenCodeNeeds.marked(definition, needs)),
        new Named(this, name));
  }

  private Prompt prompt(JsonNode definition) {
    return new Prompt(toMap(definition), new Named(this, definition.path("name").asText()));
  }

  /** A record, so that the host sees an unchanged tool or prompt as unchanged. */
  private record Named(JsPlugin plugin, String name) implements Tool.Handler, Prompt.Handler {
    @Override
    public ToolResult call(ToolCall call) throws ScriptException, InterruptedException {
      return new ToolResult(toMap(run("tool", call)));
    }

    @Override
    public String render(ToolCall call) throws ScriptException, InterruptedException {
      return run("prompt", call).asText();
    }

    private JsonNode run(String method, ToolCall call)
        throws ScriptException, InterruptedException {
      ObjectNode params =
          Json.object().put("name", name).set("args", PlainJson.tree(call.arguments()));
      return plugin.request(method, call, params, List.of());
    }
  }

  private Map<String, @Nullable Object> define(Map<String, @Nullable Object> definition)
      throws ScriptException, InterruptedException {
    ObjectNode params = Json.object().set("definition", PlainJson.tree(definition));
    JsonNode changed =
        ScriptSession.await(requireNonNull(script).running().request("define", params, null));
    return changed.isObject() ? toMap(changed) : definition;
  }

  private JsonNode request(
      String method, ToolCall call, ObjectNode params, List<JsonNode> attachments)
      throws ScriptException, InterruptedException {
    params.put("tool", call.tool()).put("sessionID", call.sessionId()).put("callID", call.callId());
    return ScriptSession.await(
        requireNonNull(script).running().request(method, params, attachments, call));
  }

  /** An event is no reason to restart a script that has ended. */
  private void tell(Event event) {
    ScriptSupervisor supervisor = requireNonNull(script);
    if (event.type().equals("config.changed")) {
      supervisor.configure();
    }
    ObjectNode params =
        Json.object().put("type", event.type()).set("data", PlainJson.tree(event.data()));
    supervisor.current().ifPresent(session -> session.tell("event", params));
  }

  private JsonNode listed(String field) {
    ScriptSupervisor supervisor = script;
    return supervisor == null ? MissingNode.getInstance() : supervisor.manifest().path(field);
  }

  private static Map<String, @Nullable Object> toMap(JsonNode node) {
    return PlainJson.toMap(node instanceof ObjectNode object ? object : Json.object());
  }
}
