package dev.pluginhost.runtime;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.graalvm.polyglot.Source;
import org.graalvm.polyglot.Value;
import org.graalvm.polyglot.io.FileSystem;

/** A realm that can require built-ins only, and records all that its embedder hears. */
final class TestRealm implements RealmListener, ModuleSystem, AutoCloseable {
  private static final JsEngine ENGINE = new JsEngine();
  private static final long LIMIT_SECONDS = 120;

  final Realm realm;
  final List<String> events = new CopyOnWriteArrayList<>();

  @SuppressWarnings("JdkObsolete") // The realm writes while the test reads.
  private final StringBuffer output = new StringBuffer();

  TestRealm(Path directory) {
    this(directory, System.getenv());
  }

  TestRealm(Path directory, Map<String, String> environment) {
    realm = ENGINE.newRealm(new RealmOptions("test", directory, environment, this, this));
  }

  /** Starts the body of an async function. Its result is converted with {@code String}. */
  CompletableFuture<String> start(String body) {
    String code = "(async (require) => {" + body + "\n})(process.getBuiltinModule).then(String)";
    Source source = Source.newBuilder("js", code, "script.js").buildLiteral();
    return realm.call(() -> realm.context().eval(source), Value::asString);
  }

  String evaluate(String body) throws Exception {
    return start(body).get(LIMIT_SECONDS, SECONDS);
  }

  /** Runs a script until a Node process would exit, and returns what it printed. */
  String run(String body) throws Exception {
    evaluate(body);
    realm.idle().get(LIMIT_SECONDS, SECONDS);
    return output();
  }

  String output() {
    return output.toString();
  }

  @Override
  public void output(RealmListener.Stream stream, String text) {
    output.append(stream == RealmListener.Stream.STDOUT ? text : "[stderr] " + text);
  }

  @Override
  public void exited(int code) {
    events.add("exited: " + code);
  }

  @Override
  public void uncaught(ScriptError error) {
    events.add("uncaught: " + error.getMessage());
  }

  @Override
  public void unhandledRejection(ScriptError error) {
    events.add("unhandled: " + error.getMessage());
  }

  @Override
  public void unsupported(String feature) {
    events.add("unsupported: " + feature);
  }

  @Override
  public FileSystem fileSystem(Realm owner) {
    return FileSystem.newDenyIOFileSystem();
  }

  @Override
  public Value createRequire(Realm owner, String filename) {
    return owner.builtin("process").getMember("getBuiltinModule");
  }

  @Override
  public void close() {
    realm.close();
    realm.closed().join();
  }
}
