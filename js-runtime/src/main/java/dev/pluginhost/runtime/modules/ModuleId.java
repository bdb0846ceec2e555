package dev.pluginhost.runtime.modules;

import com.google.common.escape.Escaper;
import com.google.common.net.PercentEscaper;
import java.nio.file.Path;

/** What a specifier resolves to. */
sealed interface ModuleId {
  /** The module's one name for scripts. */
  String text();

  /**
   * The module's one name for GraalJS, which parses it as a path of this machine. Windows allows no
   * {@code :} or {@code ?} in one.
   */
  default String location() {
    return text();
  }

  record Builtin(String text) implements ModuleId {
    @Override
    public String location() {
      return ModuleFiles.bundled(text.replace(':', '/')).toString();
    }
  }

  /** An ES module of the loader's own. */
  record Generated(String text, String code) implements ModuleId {}

  /**
   * A module in a file.
   *
   * @param query empty, or {@code ?} and whatever makes this a separate instance of the file
   */
  record InFile(Path path, String query) implements ModuleId {
    private static final Escaper AS_FILE_NAME = new PercentEscaper("-_.=&", false);

    @Override
    public String text() {
      return path + query;
    }

    @Override
    public String location() {
      return path + AS_FILE_NAME.escape(query);
    }
  }
}
