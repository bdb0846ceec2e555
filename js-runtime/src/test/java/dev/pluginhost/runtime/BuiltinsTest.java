package dev.pluginhost.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BuiltinsTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "fs,node:fs",
    "node:fs/promises,node:fs/promises",
    "bun,bun",
    "node:test,node:test",
    "test,",
    "sqlite,",
    "node:bun,",
    "zod,"
  })
  void resolvesSpecifiersAsNodeAndBunDo(String specifier, String canonical) {
    assertThat(Builtins.resolve(specifier)).isEqualTo(Optional.ofNullable(canonical));
  }

  @Test
  void aModuleIsOneObjectUnderAllItsNames() throws Exception {
    try (TestRealm realm = new TestRealm(directory)) {
      assertThat(
              realm.evaluate(
                  """
                  return [require('fs') === require('node:fs'), require('fs').promises === require('fs/promises'),
                          require('bun') === Bun, require('process') === process]
                  """))
          .isEqualTo("true,true,true,true");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "require('dgram').createSocket('udp4') | node:dgram.createSocket",
        "new (class extends require('worker_threads').Worker {})() | node:worker_threads.Worker",
        "Bun.password.hash('a') | Bun.password.hash",
        "require('crypto').createHash('whirlpool') | The digest whirlpool",
        "require('bun:ffi').dlopen('/lib/a.so', { f: {} }).symbols.f() | bun:ffi (f in a.so)",
      })
  void whatIsLackingThrowsByNameAndIsReportedEvenIfCaught(String code, String feature)
      throws Exception {
    try (TestRealm realm = new TestRealm(directory)) {
      assertThat(realm.evaluate("try { " + code + " } catch (error) { return error.message }"))
          .isEqualTo(feature + " is not supported by this JavaScript runtime");
      assertThat(realm.events).containsExactly("unsupported: " + feature);
    }
  }

  @Test
  void importingTheCommonModulesLoadsNoStreams() throws Exception {
    try (TestRealm realm = new TestRealm(directory)) {
      // Loading the streams library is slow, and it is the only script that asks for this symbol.
      String loadedAfter =
          realm.evaluate(
              """
              const original = Symbol.for;
              let loaded = false;
              Symbol.for = (key) => ((loaded ||= key === 'nodejs.stream.readable'), original(key));
              const names = 'path fs fs/promises os url process buffer util child_process crypto http https net zlib bun stream';
              return names.split(' ').find((name) => Object.values(require(name)) && loaded);
              """);

      assertThat(loadedAfter).isEqualTo("stream");
    }
  }

  @Test
  @Tag("needs-node")
  void exportsEveryNameThatNodeDoes() throws Exception {
    String output =
        RealRuntime.run(
            "node",
            """
            console.log(parseInt(process.versions.node));
            // Importing domain changes other modules, and the rest depend on the system or the session.
            for (const name of require('module').builtinModules.filter((each) => !/^(_|domain|repl|constants|process)/.test(each))) {
              console.log(name, ...Object.keys(require(name)).filter((key) => key[0] !== '_'));
            }
            """,
            directory);
    List<String> lines = output.lines().toList();
    assumeTrue(lines.get(0).equals("22"), "The registry follows Node 22");

    assertThat(lines).hasSizeGreaterThan(40);
    for (String line : lines.subList(1, lines.size())) {
      List<String> words = Splitter.on(' ').splitToList(line);
      assertThat(Builtins.exportNames(words.get(0)))
          .as(words.get(0))
          .containsAll(words.subList(1, words.size()));
    }
  }
}
