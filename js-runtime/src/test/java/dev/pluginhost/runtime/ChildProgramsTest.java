package dev.pluginhost.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Splitter;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Starts the one program that every machine under test has: {@code java}. */
class ChildProgramsTest {
  private static final String PRELUDE =
      """
      const { execFileSync, spawn } = require('child_process');
      const program = '%s';
      const args = ['a b', '', 'say "hi"', '"', 'c:\\\\d e\\\\', '\\\\"', 'x&y|z', '^1', '(<>)'];
      const isEcho = (output) => String(output) === args.map((arg) => `[${arg}]`).join('') || String(output);
      """
          .formatted(EchoProgram.class.getName());

  @TempDir Path directory;
  private TestRealm realm;

  @BeforeEach
  void open() throws Exception {
    Map<String, String> variables = new HashMap<>(System.getenv());
    variables.keySet().removeIf(name -> name.matches("(?i)PATH|JAVA_TOOL_OPTIONS"));
    Path java = Path.of(System.getProperty("java.home"), "bin");
    variables.put("PATH", directory.resolve("my bin") + File.pathSeparator + java);
    var classes = EchoProgram.class.getProtectionDomain().getCodeSource().getLocation();
    variables.put("CLASSPATH", Path.of(classes.toURI()).toString());
    realm = new TestRealm(directory, variables);
  }

  @AfterEach
  void close() {
    realm.close();
  }

  @Test
  void argumentsArriveAsTheyWereGiven() throws Exception {
    assertThat(
            realm.evaluate(
                PRELUDE
                    + """
                    return [
                      execFileSync('java', [program, ...args]),
                      await Bun.spawn(['java', program, ...args]).stdout.text(),
                      await Bun.$`java ${program} ${args}`.text(),
                    ].map(isEcho);
                    """))
        .isEqualTo("true,true,true");
  }

  @Test
  void theShellConnectsProgramsToPipesAndFiles() throws Exception {
    assertThat(
            realm.evaluate(
                PRELUDE
                    + """
                    await Bun.$`echo é | java ${program} > a; java ${program} < a | cat >> a2`;
                    const errors = await Bun.$`yes | java NoSuchClass 2>&1`.nothrow().quiet();
                    return [await Bun.file('a2').text(), errors.exitCode, errors.text().includes('NoSuchClass')];
                    """))
        .matches("\\d+ \\d+ é\n,1,true");
  }

  @Test
  void aShellCommandFailsIfItsInputBreaksOff() throws Exception {
    assertThat(
            realm.evaluate(
                PRELUDE
                    + """
                    const body = new ReadableStream({ pull: (stream) => stream.error(new Error('broke off')) });
                    return Bun.$`java ${program} < ${new Response(body)}`.quiet().catch((error) => error.message);
                    """))
        .isEqualTo("broke off");
  }

  @Test
  @EnabledOnOs(OS.WINDOWS)
  void aBatchFileIsFoundByItsNameAndPassesItsArgumentsOn() throws Exception {
    Path batch = Files.createDirectory(directory.resolve("my bin")).resolve("tool.cmd");
    Files.writeString(batch, "@java %*\r\n");
    Files.writeString(batch.resolveSibling("tool"), "#!/bin/sh");

    assertThat(realm.evaluate("return Bun.which('tool')")).isEqualTo(batch.toString());
    assertThat(
            realm.evaluate(
                PRELUDE
                    + """
                    return [execFileSync('tool', [program, ...args]), await Bun.$`tool.cmd ${program} ${args}`.text()].map(isEcho);
                    """))
        .isEqualTo("true,true");
  }

  @Test
  void aProgramBehindAShellEndsWithTheRealm() throws Exception {
    String pids =
        realm.evaluate(
            PRELUDE
                + """
                const shell = spawn(`java ${program} && exit`, { shell: true });
                const [output] = await require('events').once(shell.stdout, 'data');
                return [shell.pid, parseInt(output)];
                """);
    List<ProcessHandle> processes =
        Splitter.on(',')
            .splitToStream(pids)
            .map(pid -> ProcessHandle.of(Long.parseLong(pid)).orElseThrow())
            .toList();

    realm.close();

    // An orphan that nobody has reaped is still listed, but no longer has a program.
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                processes.stream().allMatch(it -> !it.isAlive() || it.info().command().isEmpty()));
  }
}
