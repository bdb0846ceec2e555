package dev.pluginhost.plugin.js.worker;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.plugin.js.protocol.Frame;
import dev.pluginhost.plugin.js.protocol.RealmSpec;
import dev.pluginhost.runtime.JsEngine;
import dev.pluginhost.runtime.modules.ModuleFiles;
import dev.pluginhost.runtime.modules.Transpiler;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Starts a typical plugin and exits, so that the JVM can archive the classes that this takes. */
public final class Rehearsal {
  private static final Path PLUGIN = ModuleFiles.bundled("dev/pluginhost/plugin/js/rehearsal.js");

  private Rehearsal() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    JsEngine engine = new JsEngine();
    Transpiler transpiler = Transpiler.forThisMachine(engine);
    transpiler.transpile(Path.of("sample.ts"), "export const one: number = 1");

    BlockingQueue<Frame> frames = new LinkedBlockingQueue<>();
    RealmSpec spec = new RealmSpec("rehearsal", Path.of(""), Map.of(), Duration.ZERO, Set.of());
    HostLink host = (kind, json) -> frames.add(new Frame(kind, 1, json));
    ObjectNode start = Json.object().put("id", 1).put("method", "start");
    ObjectNode params = start.putObject("params").put("entry", PLUGIN.toString());
    params.putObject("config");
    params.putObject("project").putObject("paths");
    new PluginRealm(spec, host, engine, transpiler).receive(Frame.of(Frame.Kind.MESSAGE, 1, start));

    Frame frame = frames.take();
    while (frame.kind() != Frame.Kind.ENDED && !frame.payload().has("id")) {
      frame = frames.take();
    }
    System.exit(frame.payload().has("result") ? 0 : 1);
  }
}
