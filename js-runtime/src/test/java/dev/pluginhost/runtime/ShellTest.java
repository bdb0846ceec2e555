package dev.pluginhost.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code Bun.$} with no program on the PATH, in what the parity scripts cannot ask of Bun. */
class ShellTest {
  @TempDir Path directory;
  private TestRealm realm;

  @BeforeEach
  void open() {
    realm = new TestRealm(directory, Map.of("PATH", ""));
  }

  @AfterEach
  void close() {
    realm.close();
  }

  /** The errors are in the output too, each line of which ends in a comma. */
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          mkdir -p a/b; touch a/c a/.d; ls a; ls -A a; ls -R a   => b,c,.d,b,c,b,c,a/b:, => 0
          mkdir a; echo 1 > a/f; cp -R a b; cp a/f g; cat b/f g  => 1,1,                 => 0
          mkdir d; touch a b; mv a b d; mv d e; ls . e           => .:,e,e:,a,b,         => 0
          mkdir -p a/b; touch c; rm -rf a c none; rm -f; ls      => ``                   => 0
          mkdir a; touch b; rm a b; ls                           => rm: a: Is a directory,a, => 0
          touch a; rm -rf "" . ; ls => `rm: : No such file or directory,rm: "." may not be removed,a,` => 0
          cat none                                 => cat: none: No such file or directory, => 1
          echo 1 > a; cat a >> a                   => cat: a: input file is output file, => 1
          ls -Z                                    => ls: illegal option -- Z,           => 1
          echo a > none/b                          => bun: No such file or directory: none/b, => 1
          ls none > log 2>&1 || cat log            => ls: none: No such file or directory, => 0
          (echo a >&2) 2> /dev/null; echo b        => b,                                 => 0
          false; echo $?; A=1; ! false && echo ${A}x => 1,1x,                            => 0
          (exit 2) || exit 3; echo not reached     => ``                                 => 3
          yes | true; seq 100000 | false           => ``                                 => 1
          seq 30000 > a; cat a | cat | cat > b; [[ "$(cat a)" == "$(cat b)" ]] => ``     => 0
          """)
  void runs(String script, String output, int status) throws Exception {
    assertThat(run("(" + script + ") 2>&1")).isEqualTo(output + status);
  }

  @Test
  void aValueIsTextWhateverSurroundsIt() throws Exception {
    assertThat(
            realm.evaluate(
                """
                const value = `'"; touch made; $(touch made) {a,b} * > made \\\\`;
                const contexts = [['', ''], ['"', '"'], ["'", "'"], ['"$(echo ', ')"'], ['"`echo ', '`"'], ['"it\\'s', '"'], ['\\\\', ''], ['{x}', '']];
                const wrong = [];
                for (const [before, after] of contexts) {
                  const output = await Bun.$([`echo -n ${before}`, after], value).text();
                  if (!output.endsWith(value)) wrong.push(before + output);
                }
                return wrong;
                """))
        .isEmpty();
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void anOptionOfTheCallAppliesToBuiltInCommands() throws Exception {
    assertThat(
            realm.evaluate(
                """
                await Bun.write('sub/file', 'text');
                const missing = await Bun.$`true`.cwd('none').catch((error) => error.code);
                return [await Bun.$`cat $NAME`.cwd('sub').env({ NAME: 'file' }).text(), missing];
                """))
        .isEqualTo("text,ENOENT");
  }

  @Test
  void aPatternMayStartWithAFolderAsTheSystemSpellsIt() throws Exception {
    assertThat(
            realm.evaluate(
                """
                const folder = require('path').resolve('a [b] {c,d}');
                await Bun.write(`${folder}/e.txt`, 'found');
                return Bun.$`cat ${folder}/*.txt`.text();
                """))
        .isEqualTo("found");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          for a in b c; do echo $a; done                   => b,c,0
          echo a & wait                                    => a,0
          read a <<< b; echo $a ${c:-d} $((1 + 2))         => b d 3,0
          f() { echo $1; return 3; }; f a                  => a,3
          echo A=1 > vars; source ./vars; echo $A          => 1,0
          echo once >> log; command -v echo; echo $(< log) => echo,once,0
          [[ 2 -gt 1 ]] && echo a                          => a,0
          [[ ab == a* ]] && echo a                         => a,0
          echo a{1..2}                                     => a1 a2,0
          echo $'a\\nb'                                    => a,b,0
          ((1)) && echo a                                  => a,0
          echo a 3>&1                                      => a,0
          A='b  *'; for a in $A; do echo "$a"; done        => b  *,0
          echo 'a                                          => 2
          """)
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Needs a bash")
  void bashRunsWhatOnlyItHas(String script, String outputAndStatus) throws Exception {
    assertThat(run(script)).isEqualTo(outputAndStatus);
    assertThat(realm.events).isEmpty();
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Needs a bash")
  void aValueIsTextToBashToo() throws Exception {
    assertThat(
            realm.evaluate(
                """
                const value = `'"; : > made; $(: > made) {a,b} *  $A > made \\\\`;
                const contexts = [['', ''], ['"', '"'], ["'", "'"], [`"$(echo '`, `')"`], ['"`echo ', '`"'], ['"it\\'s', '"'], ['\\\\', ''],
                  ["# it's\\necho -n ", ''], ['; f() { echo -n ', '; }; f a'], ['; read -r a <<END\\n', '\\nEND\\necho -n "$a"']];
                const wrong = [];
                for (const [before, after] of contexts) {
                  const output = await Bun.$([`:; echo -n ${before}`, after], value).text();
                  if (!output.endsWith(value)) wrong.push(before + output);
                }
                return wrong;
                """))
        .isEmpty();
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Needs a bash")
  void bashGetsEachKindOfValueAndTheOptionsOfTheCall() throws Exception {
    assertThat(
            realm.evaluate(
                """
                await Bun.write('sub/file', '');
                const values = ['', '~/a', '~', 'é'.repeat(100000)];
                return Bun.$`read a < ${Buffer.from('fed')}; for b in $a * ${values}; do echo -n "${{raw: '${b:0:4}'}},"; done; echo -n ${{raw: '${#b}'}}`
                  .cwd('sub').env({ HOME: '/h', LC_ALL: 'C' }).text();
                """))
        .isEqualTo("fed,file,,/h/a,/h,éé,200000");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"for a in b; do c; done", "a &", "a <<END", "echo $((1))", "echo ${a:-b}"})
  @EnabledOnOs(value = OS.WINDOWS, disabledReason = "Elsewhere there is always a /bin/sh")
  void withoutABashWhatOnlyItHasIsRefusedBeforeAnythingRuns(String script) throws Exception {
    assertThat(run("touch made; " + script)).contains("in Bun.$ is not supported");
    assertThat(realm.events).hasSize(1);
    assertThat(directory).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"echo 'a", "(a", "a)", "a |", "a && && b", "a >", "if a; then b", "[[ a", "`a"})
  @EnabledOnOs(value = OS.WINDOWS, disabledReason = "Elsewhere there is always a /bin/sh")
  void withoutABashASyntaxErrorSaysWhatWasExpected(String script) throws Exception {
    assertThat(run(script)).startsWith("SyntaxError: Expected ");
  }

  private String run(String script) throws Exception {
    return realm.evaluate(
        """
        try {
          const output = await Bun.$([%s]).nothrow().quiet();
          return output.text().replaceAll('\\n', ',') + output.exitCode;
        } catch (error) { return error }
        """
            .formatted(TextNode.valueOf(script)));
  }
}
