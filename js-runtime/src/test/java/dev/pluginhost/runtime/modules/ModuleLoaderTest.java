package dev.pluginhost.runtime.modules;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ModuleLoaderTest {
  private ModuleWorld world;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    world = new ModuleWorld(folder);
  }

  @AfterEach
  void close() {
    world.close();
  }

  @Test
  void findsFilesWithoutExtensionsAndFoldersByTheirIndex() throws Exception {
    world.write("a.js", "export default 'a'").write("b/index.ts", "export default 'b' as string");
    world.write("c.ts", "export default 'c'").write("d/package.json", "{\"main\": \"lib\"}");
    world.write("d/lib/index.js", "module.exports = 'd'");
    String main =
        """
        import a from './a'; import b from './b'; import c from './c.js'; import d from './d'
        export default a + b + c + d
        """;
    assertThat(world.run("main.js", main)).isEqualTo("abcd");
  }

  @Test
  void followsExportsImportsAndTsconfigPaths() throws Exception {
    world.write(
        "node_modules/@s/p/package.json",
        """
        {"name": "@s/p", "imports": {"#own": {"bun": "./own.js", "default": "./no.js"}},
         "exports": {".": {"browser": "./no.js", "require": "./r.cjs", "import": "./i.js"},
                     "./x/*": "./lib/*.js", "./x/hidden": null}}
        """);
    world.write("node_modules/@s/p/own.js", "export default 'own'");
    world.write("node_modules/@s/p/i.js", "export {default} from '#own'");
    world.write("node_modules/@s/p/r.cjs", "module.exports = 'required'");
    world.write("node_modules/@s/p/lib/y.js", "import p from '@s/p'; export default p + '!'");
    world.write("node_modules/@s/p/lib/hidden.js", "");
    world.write(
        "tsconfig.json", "{/**/ \"compilerOptions\": {\"paths\": {\"~/*\": [\"src/*\"]}},}");
    world.write("src/z.ts", "export default 'alias'");
    String main =
        """
        import p from '@s/p'; import y from '@s/p/x/y'; import z from '~/z'
        const hidden = await import('@s/p/x/hidden').catch((error) => error.code)
        export default [p, y, z, require('@s/p'), hidden].join()
        """;
    assertThat(world.run("main.js", main))
        .isEqualTo("own,own!,alias,required,ERR_PACKAGE_PATH_NOT_EXPORTED");
  }

  @Test
  void letsEachKindOfModuleLoadTheOther() throws Exception {
    world.write("dynamic.cjs", "for (const name of ['x', 'class']) exports[name] = name");
    world.write("compiled.js", "exports.__esModule = true; exports.default = 'default'");
    world.write("esm.mjs", "export default 'esm'; export const named = 1");
    world.write("bridge.js", "module.exports = [require('./esm.mjs'), import('./esm.mjs')]");
    String main =
        """
        import {x, class as c} from './dynamic.cjs'; import compiled from './compiled.js'
        import bridge from './bridge.js'
        export default [x, c, compiled, bridge[0].default, bridge[0].__esModule, (await bridge[1]).named].join()
        """;
    assertThat(world.run("main.js", main)).isEqualTo("x,class,default,esm,true,1");
  }

  @Test
  void runsCommonJsOnceAndSurvivesCycles() throws Exception {
    world.write(
        "a.js", "globalThis.runs = (globalThis.runs ?? 0) + 1; exports.a = 1; require('./b')");
    world.write("b.js", "exports.seen = require('./a').a");
    String main =
        "import './a.js'; import {seen} from './b.js'; export default [seen, runs].join()";
    assertThat(world.run("main.js", main)).isEqualTo("1,1");
  }

  @Test
  void refusesToRequireAModuleThatWaits() throws Exception {
    world.write("slow.mjs", "export const value = await 1");
    String main =
        """
        let code; try { require('./slow.mjs') } catch (error) { code = error.code }
        export default code + (await import('./slow.mjs')).value
        """;
    assertThat(world.run("main.js", main)).isEqualTo("ERR_REQUIRE_ASYNC_MODULE1");
  }

  @Test
  void importsJsonAndTextWithOrWithoutAttributes() throws Exception {
    world.write("data.json", "{\"n\": 1}").write("note.md", "hi").write("note.txt", "ho");
    String main =
        """
        import plain, {n} from './data.json'
        import typed from './data.json' with {type: 'json'}
        import old from './data.json' assert { "type": "json" }
        import text from './note.md' with {type: 'text'}
        import txt from './note.txt'
        const late = await import('./note' + '.md', {with: {type: 'text'}})
        const untouched = "'x' with {type: 'json'}"
        export default [plain === typed && old === typed, n, text, txt, late.default, untouched].join()
        """;
    assertThat(world.run("main.js", main)).isEqualTo("true,1,hi,ho,hi,'x' with {type: 'json'}");
  }

  @Test
  void tellsAModuleWhereItIs() throws Exception {
    world.write("sub dir/own.js", "const require = 'own'; export default require + __filename");
    String main =
        """
        #!/usr/bin/env bun
        import own from './own.js'
        const {dir, file, url, main} = import.meta
        export default [own, dir === __dirname, file, url, main, import.meta.require.resolve('./own')].join()
        """;
    Path own = world.root.resolve("sub dir/own.js");
    assertThat(world.run("sub dir/main.js", main))
        .isEqualTo(
            "own%s,true,main.js,%s,false,%s", own, own.resolveSibling("main.js").toUri(), own);
  }

  @Test
  void aQueryMakesAnotherInstanceAndAFileUrlDoesNot() throws Exception {
    world.write("n.js", "export default {url: import.meta.url}");
    String main =
        """
        import first from './n.js'
        const [again, other] = [await import(first.url), await import(first.url + '?v=2')]
        export default [again.default === first, other.default === first].join()
        """;
    assertThat(world.run("main.js", main)).isEqualTo("true,false");
  }

  @Test
  void aFileIsOneModuleHoweverItsPathIsSpelled() throws Exception {
    world.write("é 日本+50%/n.js", "export default {url: import.meta.url, path: import.meta.path}");
    String main =
        """
        import first from './é 日本+50%/n.js'
        import {pathToFileURL} from 'node:url'
        const {path, url} = first
        const spellings = [path, path.replaceAll('\\\\', '/'), url, `file://${path}`, `${url}#part`]
        const all = await Promise.all(spellings.map((spelling) => import(spelling)))
        export default [url === pathToFileURL(path).href, ...all.map((it) => it.default === first)].join()
        """;
    assertThat(world.run("main.js", main)).isEqualTo("true,true,true,true,true,true");
  }

  @Test
  void aFileIsOneModuleInAnyCaseWhereTheDiskIgnoresCase() throws Exception {
    world.write("Lib/State.js", "export default {}").write("Lib/Old.cjs", "module.exports = {}");
    assumeTrue(Files.exists(world.root.resolve("LIB")), "This disk tells cases apart");
    String main =
        """
        import first from './Lib/State.js'; import second from './lib/STATE.js'
        const third = (await import(`${import.meta.dir.toLowerCase()}/lib/state.js`)).default
        export default [first === second, first === third, require('./Lib/Old.cjs') === require('./LIB/old.cjs')].join()
        """;
    assertThat(world.run("main.js", main)).isEqualTo("true,true,true");
  }

  @Test
  void aBuiltinIsOneObjectHoweverItIsNamed() throws Exception {
    String main =
        """
        import a, {EventEmitter} from 'events'; import b from 'node:events'
        export default a === b && b === require('events') && EventEmitter === a
        """;
    assertThat(world.run("main.js", main)).isEqualTo("true");
  }

  @Test
  void aMissingModuleHasNodesCodeAndNamesItsImporter() throws Exception {
    String main =
        """
        let code; try { require('nope') } catch (error) { code = error.code }
        export default code + await import('nope').catch((error) => `,${error.code},${error.message}`)
        """;
    assertThat(world.run("main.js", main))
        .isEqualTo(
            "MODULE_NOT_FOUND,ERR_MODULE_NOT_FOUND,Cannot find module 'nope' from %s",
            world.root.resolve("main.js"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"nope", "node:nope", "./nope.js"})
  void anImportByNameSaysThatItsModuleIsMissing(String specifier) {
    assertThatThrownBy(() -> world.run("main.js", "import {x} from '" + specifier + "'"))
        .hasMessageContaining("Cannot find module '" + specifier + "'");
  }

  @Test
  void refusesAModuleOfMoreThan256Mebibytes() throws Exception {
    try (var huge = new RandomAccessFile(world.root.resolve("huge.js").toFile(), "rw")) {
      huge.setLength((256L << 20) + 1);
    }
    assertThatThrownBy(() -> world.run("main.js", "import './huge.js'"))
        .hasMessageContaining("at most 256 MiB");
  }

  @Test
  void whatCommonJsThrowsReachesItsImporter() throws Exception {
    world.write("bad.cjs", "throw new Error('no licence')");
    assertThatThrownBy(() -> world.run("main.js", "import {x} from './bad.cjs'"))
        .hasMessage("no licence")
        .asString()
        .contains("bad.cjs:1:");

    world.write("all.js", "export * from './bad.cjs'");
    assertThatThrownBy(() -> world.run("other.js", "import {y} from './all.js'"))
        .hasMessageContaining("no licence")
        .hasMessageContaining("bad.cjs:1:");
  }

  @Test
  void anErrorOfCommonJsKeepsItsCodeThroughImport() throws Exception {
    world.write("needy.cjs", "require('no-such-package')");
    world.write(
        "bad.cjs", "throw globalThis.thrown = Object.assign(new RangeError(), {code: 'E1'})");
    world.write(
        "first.mjs", "import whole, {x} from './bad.cjs'; import * as all from './bad.cjs'");
    world.write("second.mjs", "export {y as z} from './bad.cjs'");
    String main =
        """
        const seen = []
        for (const name of ['needy.cjs', 'first.mjs', 'second.mjs', 'bad.cjs'])
          await import('./' + name).catch((e) => seen.push(e.code, e === globalThis.thrown))
        export default seen.join()
        """;
    assertThat(world.run("main.js", main))
        .isEqualTo("MODULE_NOT_FOUND,false,E1,true,E1,true,E1,true");
  }

  @Test
  void aNativeAddonLoadsAndFailsByNameWhenCalled() throws Exception {
    world.write("fast.node", "");
    String main =
        """
        const {parse} = require('./fast.node')
        let message; try { parse() } catch (error) { message = error.message }
        export default message
        """;
    assertThat(world.run("main.js", main)).contains("native addon fast.node");
    assertThat(world.unsupported).containsExactly("The native addon fast.node");
  }

  @Test
  void readsUtf16AndByteOrderMarks() throws Exception {
    Files.writeString(world.root.resolve("wide.js"), "export default 'é'\r\n", UTF_16);
    assertThat(world.run("main.ts", "\ufeffexport {default} from './wide'")).isEqualTo("é");
  }

  @Test
  void runsTypeScriptThatNeedsMoreThanErasing() throws Exception {
    assumeTrue(SwcTranspiler.isAvailable(), "swc does not load on Intel Macs, ARM Linux or Wine 8");
    String main =
        """
        import type {Gone} from 'nowhere'; import {Unused} from 'nowhere'
        enum Tone { Warm = 'warm' }
        namespace N { export const one = 1 }
        const twice = (method: any) => function (this: any) { return method.call(this).repeat(2) }
        class A { constructor(private tone: Tone, _?: Unused | Gone) {} @twice say() { return this.tone } }
        export default (new A(Tone.Warm).say() + N.one) satisfies string
        """;
    assertThat(world.run("main.ts", main)).isEqualTo("warmwarm1");
  }

  @Test
  void typeScriptMayImportAndExportByAssignment() throws Exception {
    world.write(
        "old.ts", "import path = require('node:path')\nexport = { name: path.basename('a/b') }");
    world.write("again.ts", "export import old = require('./old')");
    String main =
        """
        import old = require('./old')
        import { old as again } from './again'
        export default old.name + again.name
        """;
    assertThat(world.run("main.ts", main)).isEqualTo("bb");
  }

  @Test
  void aTypeMayBeReExportedLikeAValue() throws Exception {
    world.write("types.ts", "export interface A {}\nexport type B = 1\nexport const B = 'value'");
    world.write("all.ts", "export {A, B} from './types'");
    assertThat(world.run("main.ts", "export {B as default} from './all'")).isEqualTo("value");
  }

  @ParameterizedTest
  @ValueSource(strings = {"main.js", "main.ts"})
  void lowersUsingDeclarations(String name) throws Exception {
    String main =
        """
        const seen = []
        const hold = (name) => ({[Symbol.dispose]: () => seen.push(name)})
        try { using a = hold('a'); await using b = hold('b')
          seen.push('used'); throw 0 } catch {}
        { using last = hold('c') }
        export default seen.join()
        """;
    assertThat(world.run(name, main)).isEqualTo("used,b,a,c");
  }

  @Test
  void stacksNameTheLineOfTheTypeScriptSource() throws Exception {
    world.write(
        "lib.ts",
        """
        interface Gone {
          a: string
        }
        enum E { A, B, C }
        const text = `é😀
        ${E.A} // kept`
        export const fail = () => [text]
          .map((it) => it)
          .map((it) => { // a comment

            return new Error(it).stack })[0]
        """);
    assertThat(world.run("main.ts", "import {fail} from './lib'\n\nexport default fail()"))
        .contains("é😀\n0 // kept", world.root.resolve("lib.ts") + ":11:", "main.ts:3:");
  }

  @ParameterizedTest
  @ValueSource(strings = {"bad.ts", "bad.js", "bad.cjs"})
  void aSyntaxErrorNamesFileAndLine(String name) throws Exception {
    world.write(name, "let a = 1\n\nconst = \n" + (name.endsWith(".js") ? "export {}" : ""));
    assertThatThrownBy(() -> world.run("main.js", "import './" + name + "'"))
        .hasMessageContaining(name + ":3:");
  }

  @Test
  void aModuleMayDeclareTheNamesOfGlobals() throws Exception {
    String main = "export class Symbol {}; const globalThis = 1; export default import.meta.file";

    assertThat(world.run("main.js", main)).isEqualTo("main.js");
  }
}
