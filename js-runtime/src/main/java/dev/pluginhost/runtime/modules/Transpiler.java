package dev.pluginhost.runtime.modules;

import com.google.common.base.Suppliers;
import dev.pluginhost.runtime.JsEngine;
import java.nio.file.Path;
import java.util.function.Supplier;

/** Turns TypeScript and JSX into JavaScript with every statement on the line that it came from. */
public interface Transpiler {
  String transpile(Path file, String source) throws ModuleException;

  /** swc, or Sucrase where swc's native library does not load. Neither is loaded before use. */
  static Transpiler forThisMachine(JsEngine engine) {
    Supplier<Transpiler> chosen =
        Suppliers.memoize(
            () ->
                SwcTranspiler.isAvailable() ? new SwcTranspiler() : new SucraseTranspiler(engine));
    return (file, source) -> chosen.get().transpile(file, source);
  }
}
