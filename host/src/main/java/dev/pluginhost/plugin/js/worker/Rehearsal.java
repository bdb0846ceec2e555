package dev.pluginhost.plugin.js.worker;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.plugin.js.protocol.Frame;
import dev.pluginhost.plugin.js.protocol.RealmSpec;
import dev.pluginhost.runtime.JsEngine;
import dev.pluginhost.runtime.modules.ModuleFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * Starts and calls a typical plugin, and exits. The JVM then archives the classes that this took,
 * and a newer one also notes which methods are worth compiling early.
 */
public final class Rehearsal {
  private static final Path PLUGIN = ModuleFiles.bundled("dev/pluginhost/plugin/js/rehearsal.js");
  private static final int HOOK_CALLS = 500;

  private final BlockingQueue<Frame> frames = new LinkedBlockingQueue<>();
  private final PluginRealm realm;
  private int lastId;

  private Rehearsal() {
    // No transpiler, since what one makes of a real plugin is most often saved already.
    realm =
        new PluginRealm(
            new RealmSpec("rehearsal", Path.of(""), Map.of(), Duration.ZERO, Set.of()),
            (kind, json) -> frames.add(new Frame(kind, 1, json)),
            new JsEngine(),
            (file, source) -> source);
  }

  public static void main(String[] args)
      throws IOException, InterruptedException, GeneralSecurityException {
    byte[] nonce = new byte[Seal.NONCE_BYTES];
    Seal seal = new Seal("sample");
    seal.open(nonce, seal.close(nonce, nonce));

    Rehearsal rehearsal = new Rehearsal();
    ObjectNode start = Json.object().put("entry", PLUGIN.toString());
    start.putObject("config");
    start.putObject("project").putObject("paths");
    rehearsal.ask("start", start);

    ObjectNode call = Json.object().put("tool", "sample").put("name", "sample");
    call.put("sessionID", "session").put("callID", "call").putObject("args").put("text", "word");
    rehearsal.ask("tool", call);

    call.remove("name");
    call.putObject("parcel").putObject("value").set("args", call.remove("args"));
    for (int count = 0; count < HOOK_CALLS; count++) {
      rehearsal.ask("before", call);
    }
    System.exit(0);
  }

  private void ask(String method, ObjectNode params) throws IOException, InterruptedException {
    ObjectNode request = Json.object().put("id", ++lastId).put("method", method);
    realm.receive(Frame.of(Frame.Kind.MESSAGE, 1, request.set("params", params)));
    Frame frame = frames.take();
    while (frame.kind() != Frame.Kind.ENDED && !frame.payload().has("id")) {
      frame = frames.take();
    }
    if (!frame.payload().has("result")) {
      System.err.println(frame.json());
      System.exit(1);
    }
  }
}
