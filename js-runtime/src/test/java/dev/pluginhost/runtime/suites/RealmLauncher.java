package dev.pluginhost.runtime.suites;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Throwables;
import dev.pluginhost.runtime.JsEngine;
import dev.pluginhost.runtime.Realm;
import dev.pluginhost.runtime.RealmListener;
import dev.pluginhost.runtime.RealmOptions;
import dev.pluginhost.runtime.ScriptError;
import dev.pluginhost.runtime.modules.ModuleLoader;
import dev.pluginhost.runtime.modules.PackageSupplier;
import dev.pluginhost.runtime.modules.Transpiler;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;

/** This runtime, with a new realm for each script. */
final class RealmLauncher implements Launcher {
  // The limits go by the realm's own work, so that a busy machine fails nothing.
  private static final Duration CPU_LIMIT = Duration.ofSeconds(20);
  private static final int QUIET_SECONDS = 3;
  private static final int WAITING_SECONDS_WITH_A_CHILD = 60;
  private static final int WAITING_SECONDS = 12;

  private final JsEngine engine = new JsEngine();
  private final Transpiler transpiler = Transpiler.forThisMachine(engine);

  @Override
  public Ending run(Path script, Path directory, Map<String, String> environment) throws Exception {
    Observer observer = new Observer();
    String prelude = RunSuites.resource("prelude.cjs").toString();
    ModuleLoader loader = new ModuleLoader(transpiler, PackageSupplier.NONE, file -> {});
    Realm realm =
        engine.newRealm(new RealmOptions("suite", directory, environment, observer, loader));
    try {
      var unused =
          realm
              .call(
                  () ->
                      loader
                          .createRequire(realm, prelude)
                          .execute(prelude)
                          .execute(script.toString()))
              .thenCompose(loaded -> realm.idle())
              .thenCompose(
                  idle -> realm.submit(() -> realm.builtin("process").invokeMember("exit")))
              .exceptionally(
                  error -> {
                    observer.fail(Throwables.getRootCause(error));
                    return null;
                  });
      String failure = await(observer.failure, realm);
      return new Ending(observer.output.toString(), failure);
    } finally {
      realm.close();
      realm.closed().join();
    }
  }

  private static String await(CompletableFuture<String> failure, Realm realm) throws Exception {
    long worked = 0;
    for (int quiet = 0, waited = 0; worked < CPU_LIMIT.toNanos(); ) {
      try {
        return failure.get(1, SECONDS);
      } catch (TimeoutException stillRunning) {
        long now = ManagementFactory.getThreadMXBean().getThreadCpuTime(realm.thread().getId());
        quiet = now == worked ? quiet + 1 : 0;
        worked = now;
        boolean hasChild = ProcessHandle.current().children().findAny().isPresent();
        waited += realm.thread().getState() == Thread.State.RUNNABLE ? 0 : 1;
        if (hasChild
            ? waited >= WAITING_SECONDS_WITH_A_CHILD
            : quiet >= QUIET_SECONDS || waited >= WAITING_SECONDS) {
          return "It hangs";
        }
      }
    }
    return "It takes too long";
  }

  private static final class Observer implements RealmListener {
    final CompletableFuture<String> failure = new CompletableFuture<>();

    @SuppressWarnings("JdkObsolete") // The realm writes while the launcher reads.
    final StringBuffer output = new StringBuffer();

    void fail(Throwable error) {
      failure.complete(
          error instanceof ScriptError script ? script.scriptStack() : error.toString());
    }

    @Override
    public void output(Stream stream, String text) {
      output.append(text);
    }

    @Override
    public void exited(int code) {
      failure.complete(code == 0 ? "" : "Status " + code + ": " + output);
    }

    @Override
    public void uncaught(ScriptError error) {
      fail(error);
    }

    @Override
    public void unhandledRejection(ScriptError error) {
      fail(error);
    }

    @Override
    public void unsupported(String feature) {}
  }
}
