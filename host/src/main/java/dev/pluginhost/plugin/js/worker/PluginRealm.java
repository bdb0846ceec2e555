package dev.pluginhost.plugin.js.worker;

import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.logging.OutputLimiter;
import dev.pluginhost.base.platform.FileStamp;
import dev.pluginhost.plugin.js.protocol.EntryPoints;
import dev.pluginhost.plugin.js.protocol.Frame;
import dev.pluginhost.plugin.js.protocol.Frame.Kind;
import dev.pluginhost.plugin.js.protocol.RealmSpec;
import dev.pluginhost.runtime.JsEngine;
import dev.pluginhost.runtime.Realm;
import dev.pluginhost.runtime.RealmListener;
import dev.pluginhost.runtime.RealmOptions;
import dev.pluginhost.runtime.ScriptError;
import dev.pluginhost.runtime.binding.Binding;
import dev.pluginhost.runtime.binding.Exposed;
import dev.pluginhost.runtime.heap.HeapProbe;
import dev.pluginhost.runtime.modules.ModuleException;
import dev.pluginhost.runtime.modules.ModuleFiles;
import dev.pluginhost.runtime.modules.ModuleLoader;
import dev.pluginhost.runtime.modules.Transpiler;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.graalvm.polyglot.Value;
import org.jspecify.annotations.Nullable;

/** One plugin instance: a realm with the adapter in it, joined to the host. */
final class PluginRealm implements RealmListener {
  private static final Path ADAPTER =
      ModuleFiles.bundled("dev/pluginhost/plugin/js/adapter/main.js");
  private static final int MAX_MESSAGE_CHARS = 32 << 20;
  private static final int MAX_QUEUED_EVENTS = 1000;
  private static final Pattern NATIVE_FEATURE =
      Pattern.compile("native addon|bun:ffi|\\bFFI\\b|process\\.dlopen");

  private final HostLink host;
  private final Questions questions;
  private final OutputLimiter output;
  private final ModuleLoader loader;
  private final Realm realm;
  private final AtomicBoolean ended = new AtomicBoolean();
  private final BusyMeter busy;
  private final Semaphore roomForEvents = new Semaphore(MAX_QUEUED_EVENTS);
  private volatile boolean loaded;
  private volatile @Nullable HeapProbe heapProbe;

  /** For the thread that reads frames only. */
  private boolean losingEvents;

  /** For the realm's thread only. */
  private @Nullable Value adapter;

  /** What the host says to do about the script's native code. For the realm's thread only. */
  private @Nullable String nativeAdvice;

  PluginRealm(RealmSpec spec, HostLink host, JsEngine engine, Transpiler transpiler) {
    busy = new BusyMeter(spec.busyLimit());
    this.host = host;
    output = new OutputLimiter(line -> host.send(Kind.OUTPUT, "text", line), System::nanoTime);
    questions = new Questions(host, this::realm);
    PluginPackages packages = new PluginPackages(spec.declaredPackages(), questions);
    loader = new ModuleLoader(transpiler, packages, this::onNeeded);
    realm =
        engine.newRealm(
            new RealmOptions(spec.name(), spec.directory(), spec.environment(), this, loader));
    Futures.whenDone(
        realm.submit(this::connectAdapter),
        connected -> {},
        failure -> end("its runtime did not start: " + failure));
  }

  void receive(Frame frame) throws IOException {
    switch (frame.kind()) {
      case MESSAGE -> queueMessage(frame.parts());
      case EVENT -> queueEvent(frame.json());
      case ANSWER -> questions.answer(frame.payload());
      case CLOSE -> end("it was unloaded");
      case ABANDONED -> {
        if (busy.onAbandoned()) {
          realm.post(busy::onYield);
        }
      }
      default -> throw new IOException("A realm cannot take " + frame.kind());
    }
  }

  private void queueMessage(List<String> parts) {
    if (parts.size() == 1) {
      realm.post(() -> tellAdapter("receive", parts.get(0)));
    } else {
      Attachments attachments = new Attachments(parts.subList(1, parts.size()));
      realm.post(() -> tellAdapter("receive", parts.get(0), realm.toScript(attachments)));
    }
  }

  private void queueEvent(String json) {
    boolean fits = roomForEvents.tryAcquire();
    if (fits) {
      realm.post(
          () -> {
            roomForEvents.release();
            tellAdapter("receive", json);
          });
    } else if (!losingEvents) {
      String note = "(it is " + MAX_QUEUED_EVENTS + " events behind, and loses the next ones)";
      host.send(Kind.OUTPUT, "text", note);
    }
    losingEvents = !fits;
  }

  /** Ends a script that holds its thread for too long. Loading has a deadline of its own. */
  void enforceBusyLimit(Duration passed) {
    if (loaded) {
      busy.tick(passed, realm.busyFor()).ifPresent(this::end);
    }
  }

  /** Nothing while the realm boots. */
  Optional<HeapProbe> heapProbe() {
    return Optional.ofNullable(heapProbe);
  }

  void end(String reason) {
    if (ended.compareAndSet(false, true)) {
      realm.close();
      questions.answer(Json.object().put("error", reason));
      host.send(Kind.ENDED, "reason", reason);
      Futures.whenDone(realm.closed(), () -> host.send(Kind.RELEASED, "{}"));
    }
  }

  void reportStuck() {
    host.send(Kind.STUCK, "{}");
  }

  boolean hasEnded() {
    return ended.get();
  }

  Thread thread() {
    return realm.thread();
  }

  @Override
  public void output(RealmListener.Stream stream, String text) {
    output.print(text);
  }

  @Override
  public void exited(int code) {
    end("it called process.exit(" + code + ")");
  }

  @Override
  public void uncaught(ScriptError error) {
    if (error.name().equals("InternalError")) {
      end("it ran out of memory or failed inside the engine: " + error.getMessage());
    } else {
      tellAdapter("strayError", "Uncaught exception", error.getMessage(), error.scriptStack());
    }
  }

  @Override
  public void unhandledRejection(ScriptError error) {
    tellAdapter("strayError", "Unhandled rejection", error.getMessage(), error.scriptStack());
  }

  @Override
  public void unsupported(String feature) {
    boolean isNative = NATIVE_FEATURE.matcher(feature).find();
    tellAdapter(
        "touchedUnsupported", isNative ? feature + " (" + adviceOn(feature) + ")" : feature);
  }

  @Override
  public void nativeCode(String name) {
    adviceOn(name);
    if (loaded && name.endsWith(".node")) {
      // A call that only reads from the stand-in would pass what it read off as the addon's.
      unsupported("The native addon " + name);
    }
  }

  private String adviceOn(String nativeCode) {
    if (nativeAdvice == null) {
      nativeAdvice = questions.ask(Kind.NATIVE, "name", nativeCode).path("advice").asText();
    }
    return nativeAdvice;
  }

  @Override
  public void listening(String address) {
    questions.ask(Kind.LISTEN, "address", address);
  }

  private Realm realm() {
    return realm;
  }

  private Value connectAdapter() {
    heapProbe = new HeapProbe(realm);
    Value connected = loader.createRequire(realm, ADAPTER.toString()).execute(ADAPTER.toString());
    connected.invokeMember("connect", realm.toScript(new Port()));
    adapter = connected;
    return connected;
  }

  private void tellAdapter(String function, Object... arguments) {
    if (adapter != null && !ended.get()) {
      adapter.invokeMember(function, arguments);
    }
  }

  /** Installed packages are not edited, and have too many files to watch. */
  private void onNeeded(Path file) {
    if (!ModuleFiles.isBundled(file) && !file.toString().contains("node_modules")) {
      // Stamped here, before it is read, so that an edit during the load is not missed.
      host.send(
          Kind.IMPORTED,
          Json.object().put("path", file.toString()).put("stamp", FileStamp.of(file)));
    }
  }

  /** What the adapter may ask of the worker. */
  final class Port implements Binding {
    @Exposed
    void send(String json) throws IOException {
      if (json.length() > MAX_MESSAGE_CHARS) {
        throw new IOException(
            "A message to the host may have at most " + MAX_MESSAGE_CHARS + " characters");
      }
      host.send(Kind.MESSAGE, json);
    }

    /** Takes effect after the current task, which is still part of loading. */
    @Exposed
    void loaded() {
      realm.post(() -> loaded = true);
    }

    @Exposed
    String entryOf(String path) throws ModuleException {
      return EntryPoints.find(Path.of(path)).toString();
    }

    /** Runs {@code action} once nothing is left that would keep a Node process running. */
    @Exposed
    void whenIdle(Value action) {
      Futures.whenDone(realm.idle(), idle -> realm.post(action::executeVoid), closed -> {});
    }
  }
}
