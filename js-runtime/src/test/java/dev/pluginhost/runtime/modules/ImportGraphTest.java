package dev.pluginhost.runtime.modules;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImportGraphTest {
  @TempDir Path folder;

  private Path write(String name, String content) throws IOException {
    Path file = folder.resolve("plugin").resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, content);
  }

  private Optional<String> nativeCodeOf(String source) throws IOException {
    write("own.node", "");
    write("build/near.node", "");
    write("node_modules/outer/index.js", "module.exports = () => require('built')");
    write("node_modules/built/index.js", "module.exports = require(findIt())");
    write("node_modules/built/build/Release/built.node", "");
    write(
        "node_modules/@s/split/package.json",
        "{\"optionalDependencies\": {\"@s/split-here\": \"1\"}}");
    write("node_modules/@s/split/index.js", "require(`@s/split-${platform}/split.node`)");
    write("node_modules/@s/split-here/lib/split.node", "");
    write("node_modules/plain/package.json", "{\"dependencies\": {\"built\": \"1\"}}");
    write(
        "node_modules/plain/index.js",
        "require('./index.js'); require('absent'); const kinds = ['bun:ffi', '.node', 'ast.node']");
    return new ImportGraph(PackageSupplier.NONE).nativeCode(write("main.ts", source));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '#',
      value = {
        "import{dlopen}from\"bun:ffi\" | bun:ffi",
        "const f = () => __require2('./own.node') | own.node",
        "createRequire(import.meta.url)('./own') | own.node",
        "require(join(dir, 'build', 'near.node')) | near.node",
        "process.dlopen(module, path) | process.dlopen",
        "const f = () => import('outer') | built.node",
        "export * from '@s/split' | split.node"
      })
  void findsNativeCode(String source, String name) throws IOException {
    assertThat(nativeCodeOf(source)).contains(name);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "import 'plain'",
        "import type { Pointer } from 'bun:ffi'",
        "import type Built from 'built'"
      })
  void passesOverWhatIsNeverImported(String source) throws IOException {
    assertThat(nativeCodeOf(source)).isEmpty();
  }
}
