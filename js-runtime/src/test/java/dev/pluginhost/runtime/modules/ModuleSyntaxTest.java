package dev.pluginhost.runtime.modules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Source that only a parser reads rightly. */
class ModuleSyntaxTest {
  private static final String HOLD =
      "const seen = [], hold = (name) => ({[Symbol.dispose]: () => seen.push(name)})\n";

  private ModuleWorld world;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    world = new ModuleWorld(folder);
  }

  @AfterEach
  void close() {
    world.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "const of = 4, half = of / 2; export default 'found' // /",
        "globalThis.found = await 'found'",
        "const module = 'found'; export { module as default }",
        "class A { import\n b }; module.exports = 'found'",
        "class A { #export\n *b() {} }; module.exports = 'found'; return"
      })
  void tellsAnEsModuleFromCommonJs(String code) throws Exception {
    world.write("lib.js", code);
    String main = "import * as lib from './lib.js'; export default lib.default ?? found";
    assertThat(world.run("main.mjs", main)).isEqualTo("found");
  }

  @Test
  void aSyntaxErrorInCommonJsIsNotBlamedOnWhatAModuleForbids() throws Exception {
    world.write("bad.js", "with (Math) exports.a = 010\n\nconst = 1");
    assertThatThrownBy(() -> world.run("main.js", "import './bad.js'"))
        .hasMessageContaining("bad.js:3:");
  }

  @Test
  void onlyAnImportLosesItsAttributes() throws Exception {
    String main = "export default JSON.stringify(Array.of(1, {with: {type: 'json'}}))";
    assertThat(world.run("main.js", main)).isEqualTo("[1,{\"with\":{\"type\":\"json\"}}]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"main.js", "main.ts"})
  void attributesMayBeComputedAndKeepTheirLines(String name) throws Exception {
    world.write("a.md", "a").write("b.md", "b");
    world.write("c.js", "export {default} from './b.md' with {type: 'text'}");
    String main =
        """
        import c from './c.js'
        import b from './b.md' with {
          type: 'text' }
        const options = {with: {type: 'text'}}
        const first = await import(b ? './a.md' : './b.md', {with: {type: 'text'}})
        const second = await import('./b.md', options)
        export default first.default + second.default + c + new Error().stack
        """;
    assertThat(world.run(name, main)).startsWith("abbError").contains(name + ":7:");
  }

  @Test
  void aModuleThatIsOnlyImportedLaterMayBeMissing() throws Exception {
    String main =
        """
        import type {A} from 'optional'
        export default await import('optional').catch((error: A) => error.code)
        """;
    assertThat(world.run("main.ts", main)).isEqualTo("ERR_MODULE_NOT_FOUND");
  }

  @Test
  void aTypeMayBeReExportedThoughItsNameOccursInCode() throws Exception {
    world.write("types.ts", "export interface A {}\nexport const b = {A: 'value'}");
    world.write("all.ts", "export {A, b} from './types'");
    assertThat(world.run("main.ts", "import {b} from './all'; export default b.A"))
        .isEqualTo("value");
  }

  @Test
  void aTypeInACommentOrALiteralIsNotExported() throws Exception {
    world.write(
        "lib.ts",
        """
        // export type A = 1
        /*
        export type B = 1
        */
        export const text = `
        export type C = 1`
        """);
    assertThat(
            world.run("main.ts", "import * as lib from './lib'; export default Object.keys(lib)"))
        .isEqualTo("text");
  }

  @Test
  void aDefaultExportMayStartWithTheWordImport() throws Exception {
    String main = "export default import ('node:os', {with: {type: 'json'}})";
    assertThat(world.run("main.js", main)).isEqualTo("[object Promise]");
  }

  @Test
  void aFieldMayBeCalledExport() throws Exception {
    String main = "class A { export = 'field' }\nexport default new A().export";
    assertThat(world.run("main.ts", main)).isEqualTo("field");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{ using b = hold('b'), a = hold('a') }",
        "{ using é = hold('b'); seen.push('a') }",
        "{ using b = hold('b') ?? 'text' // why\n seen.push('a') // and why\n }",
        "(function (a = 'a') { using b = hold('b'); return seen.push(a) })()",
        "class A { static { using b = hold('b'); { using a = hold('a') } } }",
        "try { using a = hold('a'), c = missing() } catch { seen.push('b') }",
        "{ using b = hold('b'); seen.push(' using a = '.at(7)) }"
      })
  void disposesOfWhatIsUsed(String code) throws Exception {
    assertThat(world.run("main.js", HOLD + ";" + code + "\nexport default seen")).isEqualTo("a,b");
  }

  @Test
  void aModuleDisposesAtItsEnd() throws Exception {
    String main = HOLD + "using b = hold('b'), a = hold('a')\nexport default seen // the end";
    assertThat(world.run("main.js", main)).isEqualTo("a,b");
  }

  @Test
  void aSyntaxErrorAfterAUsingDeclarationNamesItsOwnLine() {
    assertThatThrownBy(() -> world.run("main.mjs", "using a = null\n\nconst = 1"))
        .hasMessageContaining("main.mjs:3:");
  }

  @Test
  void aTemplateKeepsItsLinesWhereverItStands() throws Exception {
    String main =
        """
        const of = 4, half = of / 2, first = `/
        `
        class A { field = `
        `; static [`
        `] = 1 }
        let assigned; ({assigned = `
        `} = {})
        const all = [first.slice(1), new A().field, Object.keys(A)[0], assigned, ((a = `
        `) => a)(), String.raw`${''}
        `]
        try { throw {} } catch ({a = `
        `}) { for (const [b = `
        `] of [[]]) all.push(a, b) }
        export default all.join('') + new Error().stack
        """;
    assertThat(world.run("main.ts", main))
        .startsWith("\n".repeat(8) + "Error")
        .contains("main.ts:14:");
  }
}
