package dev.pluginhost.runtime;

import static dev.pluginhost.runtime.binding.Exposed.Mode.WAITING;

import dev.pluginhost.runtime.binding.Binding;
import dev.pluginhost.runtime.binding.Bindings;
import dev.pluginhost.runtime.binding.Exposed;
import dev.pluginhost.runtime.binding.Resources;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.graalvm.polyglot.Value;
import org.jspecify.annotations.Nullable;

/** What the runtime's scripts ask of their realm: modules, the event loop and the embedder. */
final class RealmBinding implements Binding {
  private final Realm realm;
  private final RealmOptions options;
  private final JsEngine engine;
  private final EventLoop loop;
  private final Resources resources;

  RealmBinding(
      Realm realm, RealmOptions options, JsEngine engine, EventLoop loop, Resources resources) {
    this.realm = realm;
    this.options = options;
    this.engine = engine;
    this.loop = loop;
    this.resources = resources;
  }

  @Exposed
  Value compile(String path) {
    return realm.context().eval(engine.sources().module(path));
  }

  @Exposed
  Binding open(String name) {
    return Bindings.open(name, resources);
  }

  @Exposed
  @Nullable String resolveBuiltin(String specifier) {
    return Builtins.resolve(specifier).orElse(null);
  }

  @Exposed
  @Nullable String builtinFile(String name) {
    return Builtins.entry(name).file();
  }

  /** As one string, which crosses far faster than a list. */
  @Exposed
  String builtinExports(String name) {
    return String.join(" ", Builtins.exportNames(name));
  }

  @Exposed
  List<String> builtinNames() {
    return Builtins.names();
  }

  @Exposed
  Value createRequire(String filename) {
    return options.modules().createRequire(realm, filename);
  }

  @Exposed
  void prepareWebAssembly() throws IOException, ReflectiveOperationException {
    WasmOnJdk17.prepare();
  }

  @Exposed
  String directory() {
    return options.directory().toString();
  }

  @Exposed
  Map<String, String> environment() {
    return options.environment();
  }

  @Exposed
  double now() {
    return loop.now();
  }

  @Exposed
  void post(Value task) {
    loop.post(task::executeVoid);
  }

  @Exposed
  void startTimer(long id, long delayMillis, Value task) {
    loop.startTimer(id, delayMillis, task::executeVoid);
  }

  @Exposed
  void stopTimer(long id) {
    loop.stopTimer(id);
  }

  @Exposed
  void requestTicks() {
    realm.requestTicks();
  }

  @Exposed
  void setHeld(boolean held) {
    loop.setHeld(held);
  }

  @Exposed(WAITING)
  void sleep(long millis) throws InterruptedException {
    Thread.sleep(millis);
  }

  @Exposed
  void write(int descriptor, String text) {
    var stream = descriptor == 1 ? RealmListener.Stream.STDOUT : RealmListener.Stream.STDERR;
    options.listener().output(stream, text);
  }

  @Exposed
  void uncaught(Value error) {
    options.listener().uncaught(realm.describe(error));
  }

  @Exposed
  void unhandledRejection(Value reason) {
    options.listener().unhandledRejection(realm.describe(reason));
  }

  @Exposed
  void unsupported(String feature) {
    options.listener().unsupported(feature);
  }

  @Exposed
  void nativeCode(String name) {
    options.listener().nativeCode(name);
  }

  @Exposed
  void listening(String address) {
    options.listener().listening(address);
  }

  /** Returns only into a cancelled context, so no {@code catch} or {@code finally} block runs. */
  @Exposed
  void exit(int code) throws InterruptedException {
    options.listener().exited(code);
    realm.close();
    new CountDownLatch(1).await();
  }
}
