package dev.pluginhost.runtime.modules;

import com.caoccao.javet.swc4j.Swc4j;
import com.caoccao.javet.swc4j.enums.Swc4jMediaType;
import com.caoccao.javet.swc4j.enums.Swc4jParseMode;
import com.caoccao.javet.swc4j.enums.Swc4jSourceMapOption;
import com.caoccao.javet.swc4j.exceptions.Swc4jCoreException;
import com.caoccao.javet.swc4j.options.Swc4jDecoratorsTranspileOption;
import com.caoccao.javet.swc4j.options.Swc4jJsxRuntimeOption;
import com.caoccao.javet.swc4j.options.Swc4jTranspileOptions;
import com.caoccao.javet.swc4j.outputs.Swc4jTranspileOutput;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Transpiles with swc's native library. */
final class SwcTranspiler implements Transpiler {
  private static final Pattern POSITION = Pattern.compile("\\s+at file:\\S*?(:\\d+:\\d+)");

  private final Swc4j swc = new Swc4j();

  static boolean isAvailable() {
    try {
      new Swc4j().transpile("");
      return true;
    } catch (Swc4jCoreException | RuntimeException | LinkageError noLibrary) {
      return false;
    }
  }

  @Override
  public String transpile(Path file, String source) throws ModuleException {
    Swc4jTranspileOptions options =
        new Swc4jTranspileOptions()
            .setMediaType(mediaType(file))
            .setParseMode(Swc4jParseMode.Module)
            .setDecorators(Swc4jDecoratorsTranspileOption.Ecma())
            .setJsx(Swc4jJsxRuntimeOption.Automatic())
            .setKeepComments(false)
            .setInlineSources(false)
            .setSourceMap(Swc4jSourceMapOption.Separate);
    try {
      Swc4jTranspileOutput output = swc.transpile(source, options);
      return LineAligner.align(output.getCode(), output.getSourceMap());
    } catch (Swc4jCoreException e) {
      String message = String.valueOf(e.getMessage());
      Matcher position = POSITION.matcher(message);
      throw new ModuleException(
          ModuleException.SYNTAX,
          position.find()
              ? file + position.group(1) + ": " + message.substring(0, position.start())
              : file + ": " + message);
    }
  }

  private static Swc4jMediaType mediaType(Path file) {
    return switch (ModuleFiles.extension(file)) {
      case "tsx" -> Swc4jMediaType.Tsx;
      case "jsx" -> Swc4jMediaType.Jsx;
      default -> Swc4jMediaType.TypeScript;
    };
  }
}
