package dev.pluginhost.runtime.modules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SucraseTranspilerTest {
  private static final Transpiler SUCRASE = new SucraseTranspiler(ModuleWorld.ENGINE);
  private static final Path FILE = Path.of("plugin.ts");

  @Test
  void erasesTypesAndKeepsLines(@TempDir Path folder) throws Exception {
    String code =
        SUCRASE.transpile(
            FILE, "type A = {\n}\nenum E { B = 'b' }\nexport default new Error(E.B as A).stack");
    try (ModuleWorld world = new ModuleWorld(folder)) {
      assertThat(world.run("main.js", code)).contains("Error: b", "main.js:4:");
    }
  }

  @Test
  void keepsAnImportThatIsExported() throws Exception {
    String code = "export import old = require('./old')";
    assertThat(SUCRASE.transpile(FILE, code)).isEqualTo(code);
  }

  @Test
  void aSyntaxErrorNamesFileAndLine() {
    assertThatThrownBy(() -> SUCRASE.transpile(FILE, "\nconst = "))
        .hasMessageStartingWith("plugin.ts:2:");
  }

  @Test
  void refusesANamespaceRatherThanDropIt() {
    assertThatThrownBy(() -> SUCRASE.transpile(FILE, "\nexport namespace N { export let a }"))
        .hasMessageStartingWith("plugin.ts:2: namespaces need swc");
  }

  @Test
  void refusesADecorator() {
    assertThatThrownBy(() -> SUCRASE.transpile(FILE, "export {}\nclass A { @b c() {} }"))
        .hasMessageStartingWith("plugin.ts:2: decorators need swc");
  }

  @Test
  void leavesLiteralsAndCommentsAlone() throws Exception {
    String code = "`\nnamespace N {\n@a\nexport import a = b`\n/*\nnamespace M {\n*/";
    assertThat(SUCRASE.transpile(FILE, code)).isEqualTo(code);
  }
}
