package dev.pluginhost.runtime;

import com.google.common.collect.ImmutableMap;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.Engine;
import org.graalvm.polyglot.HostAccess;
import org.graalvm.polyglot.PolyglotAccess;
import org.graalvm.polyglot.io.FileSystem;
import org.graalvm.polyglot.io.IOAccess;

/** The GraalJS engine that all realms of a process share, so that code is parsed only once. */
public final class JsEngine implements AutoCloseable {
  private static final HostAccess NO_JAVA =
      // Buffers are how bytes cross in bulk. They have no members that a script could call.
      HostAccess.newBuilder(HostAccess.NONE).allowBufferAccess(true).build();

  private static final Map<String, String> LANGUAGE_OPTIONS =
      ImmutableMap.<String, String>builder()
          .put("js.async-context", "true")
          .put("js.console", "false")
          .put("js.esm-bare-specifier-relative-lookup", "true")
          .put("js.esm-eval-returns-exports", "true")
          // The default is 32,767, where Node takes over 100,000, as in push(...items).
          .put("js.function-arguments-limit", "1000000")
          .put("js.global-arguments", "false")
          .put("js.import-attributes", "true")
          .put("js.java-package-globals", "false")
          .put("js.json-modules", "true")
          .put("js.lazy-translation", "true")
          .put("js.load", "false")
          .put("js.polyglot-builtin", "false")
          .put("js.print", "false")
          .put("js.shebang", "true")
          .put("js.stack-trace-api", "true")
          .put("js.unhandled-rejections", "handler")
          // Bundles hold thousands of patterns that never run; each is still checked on first use.
          .put("js.validate-regexp-literals", "false")
          .put("js.webassembly", "true")
          .buildOrThrow();

  private final Engine engine;
  private final RuntimeSources sources = new RuntimeSources();
  private final Set<Realm> realms = ConcurrentHashMap.newKeySet();

  public JsEngine() {
    JvmWarnings.silence();
    engine =
        Engine.newBuilder("js", "wasm")
            .option("engine.WarnInterpreterOnly", "false")
            .in(InputStream.nullInputStream())
            .out(OutputStream.nullOutputStream())
            .build();
  }

  /** Returns at once. The realm boots on its own thread, ahead of any work posted to it. */
  public Realm newRealm(RealmOptions options) {
    Realm realm = new Realm(this, options);
    realms.add(realm);
    var unused = realm.closed().thenRun(() -> realms.remove(realm));
    realm.start();
    return realm;
  }

  /** Closes every realm, and waits until their child processes and sockets have been ended. */
  @Override
  public void close() {
    List<Realm> open = List.copyOf(realms);
    open.forEach(Realm::close);
    open.forEach(realm -> realm.closed().join());
  }

  RuntimeSources sources() {
    return sources;
  }

  Context newContext(FileSystem modules) {
    return Context.newBuilder("js", "wasm")
        .engine(engine)
        .allowExperimentalOptions(true)
        .allowHostAccess(NO_JAVA)
        // For WebAssembly. Scripts have no Polyglot object to use it with.
        .allowPolyglotAccess(PolyglotAccess.ALL)
        .allowIO(IOAccess.newBuilder().fileSystem(modules).build())
        .options(LANGUAGE_OPTIONS)
        .build();
  }
}
