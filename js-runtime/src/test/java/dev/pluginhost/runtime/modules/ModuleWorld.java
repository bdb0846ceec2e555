package dev.pluginhost.runtime.modules;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pluginhost.runtime.JsEngine;
import dev.pluginhost.runtime.Realm;
import dev.pluginhost.runtime.RealmListener;
import dev.pluginhost.runtime.RealmOptions;
import dev.pluginhost.runtime.ScriptError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import org.graalvm.polyglot.Value;

/** A folder of modules, and a realm that imports them. */
final class ModuleWorld implements RealmListener, AutoCloseable {
  static final JsEngine ENGINE = new JsEngine();
  private static final Transpiler TRANSPILER = Transpiler.forThisMachine(ENGINE);

  final Path root;
  final List<String> unsupported = new CopyOnWriteArrayList<>();
  private final ModuleLoader loader;
  private final Realm realm;

  ModuleWorld(Path folder) throws IOException {
    root = folder.toRealPath();
    loader = new ModuleLoader(TRANSPILER, PackageSupplier.NONE, file -> {});
    realm = ENGINE.newRealm(new RealmOptions("test", root, Map.of(), this, loader));
  }

  ModuleWorld write(String name, String content) throws IOException {
    Path file = root.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, content);
    return this;
  }

  /** Writes a module, imports it, and returns its default export as text. */
  String run(String name, String content) throws Exception {
    return write(name, content).run(name);
  }

  String run(String name) throws Exception {
    try {
      return realm
          .call(() -> loader.importFile(root.resolve(name)), this::defaultAsText)
          .get(120, SECONDS);
    } catch (ExecutionException e) {
      throw (Exception) e.getCause();
    }
  }

  private String defaultAsText(Value namespace) {
    return realm.context().eval("js", "String").execute(namespace.getMember("default")).asString();
  }

  @Override
  public void output(RealmListener.Stream stream, String text) {}

  @Override
  public void exited(int code) {}

  @Override
  public void uncaught(ScriptError error) {}

  @Override
  public void unhandledRejection(ScriptError error) {}

  @Override
  public void unsupported(String feature) {
    unsupported.add(feature);
  }

  @Override
  public void close() {
    realm.close();
  }
}
