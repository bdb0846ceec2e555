package dev.pluginhost.runtime;

import org.graalvm.polyglot.Value;
import org.graalvm.polyglot.io.FileSystem;

/** Finds and loads the modules that are not built in. Called on the realm's thread. */
public interface ModuleSystem {
  /** Serves {@code import}. Asked for once, before the realm has a context. */
  FileSystem fileSystem(Realm realm);

  /** The {@code require} function of the module at this absolute path. */
  Value createRequire(Realm realm, String filename);
}
