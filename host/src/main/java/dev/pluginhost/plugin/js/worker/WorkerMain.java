package dev.pluginhost.plugin.js.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.pluginhost.base.platform.ClassOrigin;
import dev.pluginhost.base.platform.FileStamp;
import dev.pluginhost.plugin.js.protocol.Frame;
import dev.pluginhost.plugin.js.protocol.RealmSpec;
import dev.pluginhost.runtime.JsEngine;
import dev.pluginhost.runtime.modules.Transpiler;
import java.io.BufferedReader;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Runs realms for the host that started it, and exits when its standard input ends. */
public final class WorkerMain {
  private static final Duration EXIT_LIMIT = Duration.ofSeconds(2);

  private final OutputStream out = new FileOutputStream(FileDescriptor.out);
  private final Map<Integer, PluginRealm> realms = new ConcurrentHashMap<>();
  private final JsEngine engine = new JsEngine();
  private final Transpiler transpiler =
      new SavedTranspiler(
          Transpiler.forThisMachine(engine),
          Path.of(requireNonNull(System.getenv(RealmSpec.TRANSPILED_VARIABLE))),
          ClassOrigin.of(Transpiler.class).map(File::toPath).map(FileStamp::of).orElse(""),
          MoreExecutors.newSequentialExecutor(task -> startDaemon("save", task)));

  private WorkerMain() {}

  public static void main(String[] args) throws IOException {
    System.setOut(System.err);
    // Whatever thread died, the host would be waiting for it. It replaces a worker that exits.
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> {
          try {
            System.err.println(Throwables.getStackTraceAsString(failure));
          } finally {
            Runtime.getRuntime().halt(1);
          }
        });
    WorkerMain worker = new WorkerMain();
    Runtime.getRuntime().addShutdownHook(new Thread(worker::release, "shutdown"));
    startDaemon(
        "watchdog",
        new Watchdog(worker.realms.values(), () -> worker.send(Frame.of(Frame.Kind.FULL, 0))));
    worker.listen();
    System.exit(0);
  }

  private void listen() throws IOException {
    BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      Optional<Frame> frame = Frame.parse(line);
      if (frame.isPresent()) {
        dispatch(frame.get());
      }
    }
  }

  private void dispatch(Frame frame) throws IOException {
    int id = frame.realm();
    PluginRealm realm = realms.get(id);
    if (frame.kind() == Frame.Kind.PING) {
      send(frame);
    } else if (frame.kind() == Frame.Kind.OPEN) {
      RealmSpec spec = RealmSpec.fromJson(frame.payload());
      HostLink host = (kind, json) -> send(new Frame(kind, id, json));
      realms.put(id, new PluginRealm(spec, host, engine, transpiler));
    } else if (realm != null) {
      realm.receive(frame);
    }
  }

  private synchronized void send(Frame frame) {
    try {
      frame.writeTo(out);
    } catch (IOException hostIsGone) {
      // The end of the input follows.
    }
  }

  /** Ends the plugins' child processes. */
  private void release() {
    Uninterruptibles.joinUninterruptibly(startDaemon("release", engine::close), EXIT_LIMIT);
  }

  private static Thread startDaemon(String name, Runnable task) {
    Thread thread = new Thread(task, name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
