package dev.pluginhost.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Splitter;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class RealmTest {
  private static final Duration LIMIT = Duration.ofMinutes(1);

  @TempDir Path directory;
  private TestRealm realm;

  @BeforeEach
  void open() {
    realm = new TestRealm(directory);
  }

  @AfterEach
  void close() {
    realm.close();
  }

  @Test
  void realmsShareNoGlobalsEnvironmentOrDirectory() throws Exception {
    realm.evaluate(
        "globalThis.mark = process.env.MARK = 1; require('fs').mark = 1; process.chdir('..')");

    try (TestRealm other = new TestRealm(directory, Map.of("ONLY", "this"))) {
      assertThat(
              other.evaluate(
                  "return JSON.stringify([globalThis.mark, require('fs').mark, process.env])"))
          .isEqualTo("[null,null,{\"ONLY\":\"this\"}]");
      assertThat(other.evaluate("return process.cwd()")).isEqualTo(directory.toString());
    }
  }

  @Test
  void aThrownValueFailsTheCallWithItsNameMessageAndPlace() {
    assertThatThrownBy(() -> realm.evaluate("\nawait null; throw new RangeError('too far')"))
        .cause()
        .isInstanceOfSatisfying(
            ScriptError.class,
            error -> {
              assertThat(error.name()).isEqualTo("RangeError");
              assertThat(error.getMessage()).isEqualTo("too far");
              assertThat(error.scriptStack()).contains("script.js:2");
            });
    assertThatThrownBy(() -> realm.evaluate("throw { status: 404 }"))
        .cause()
        .hasMessage("{ status: 404 }");
    assertThat(realm.events).isEmpty();
  }

  @Test
  void whatEscapesACallbackIsReportedAndTheRealmLivesOn() throws Exception {
    realm.run(
        "setImmediate(() => { throw new Error('a') }); setImmediate(async () => { throw 'b' })");

    assertThat(realm.events).containsExactly("uncaught: a", "unhandled: b");
    assertThat(realm.evaluate("return 'alive'")).isEqualTo("alive");
  }

  @Test
  void exitRunsItsHandlersAndNothingAfter() {
    CompletableFuture<String> call =
        realm.start(
            """
            process.on('exit', (code) => console.log('handler', code));
            try { process.exit(3) } catch { console.log('caught') } finally { console.log('after') }
            """);

    assertThatThrownBy(() -> call.get(1, TimeUnit.MINUTES))
        .hasCauseInstanceOf(RealmClosedException.class);
    await().atMost(LIMIT).until(() -> !realm.realm.thread().isAlive());
    assertThat(realm.events).containsExactly("exited: 3");
    assertThat(realm.output()).isEqualTo("handler 3\n");
  }

  @Test
  void aSignalToItsOwnProcessEndsOnlyTheRealm() {
    var unused = realm.start("process.kill(process.pid, 'SIGKILL')");

    await()
        .atMost(LIMIT)
        .untilAsserted(() -> assertThat(realm.events).containsExactly("exited: 137"));
  }

  @Test
  void outputByAnyRouteReachesTheEmbedder() throws Exception {
    String output =
        realm.run(
            """
            const fs = require('fs');
            process.stdout.write(Buffer.from('é').subarray(0, 1));
            process.stdout.write(Buffer.from('é').subarray(1));
            fs.writeSync(1, 'descriptor ');
            fs.writeFileSync('/dev/stdout', 'path ');
            console.error('input: %j', fs.readFileSync('/dev/stdin', 'utf8'));
            """);

    assertThat(output).isEqualTo("édescriptor path [stderr] input: \"\"\n");
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Needs FIFOs")
  void inheritedOutputHasNoLimitAndIsNotAwaitedFromADaemon() throws Exception {
    realm.evaluate(
        """
        const { execSync, spawn } = require('child_process');
        const stdio = ['ignore', 'inherit', 'inherit'];
        execSync('mkfifo first second; echo more than the limit', { stdio, maxBuffer: 4 });
        execSync('cat first &', { stdio });
        await require('events').once(spawn('cat second &', { shell: true, stdio }), 'close');
        execSync('echo > first; echo > second');
        """);

    assertThat(realm.output()).startsWith("more than the limit\n");
  }

  @Test
  void waitingIsNotBeingBusy() {
    CompletableFuture<String> sleeping = realm.start("console.log('sleeping'); Bun.sleepSync(1e8)");

    await().atMost(LIMIT).until(() -> !realm.output().isEmpty() && realm.realm.busyFor().isZero());
    assertThat(sleeping).isNotDone();
  }

  @Test
  void closingStopsAScriptThatResists() {
    CompletableFuture<String> spinning =
        realm.start(
            "console.log('spinning'); for (;;) try { for (;;); } catch {} finally { continue }");
    await().atMost(LIMIT).until(() -> !realm.output().isEmpty());
    assertThat(realm.realm.busyFor()).isPositive();

    realm.close();

    assertThatThrownBy(spinning::join).hasCauseInstanceOf(RealmClosedException.class);
    assertThatThrownBy(realm.start("")::join).hasCauseInstanceOf(RealmClosedException.class);
    await().atMost(LIMIT).until(() -> !realm.realm.thread().isAlive());
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Needs a child that ignores SIGTERM")
  void closingEndsChildrenAndGrandchildrenButNotADaemon() throws Exception {
    String pids =
        realm.evaluate(
            """
            const { spawn } = require('child_process');
            const child = spawn('sh', ['-c', 'trap "" TERM; sleep 600 & echo $!; wait']);
            const [grandchild] = await require('events').once(child.stdout, 'data');
            const daemon = spawn('sleep', ['600'], { detached: true, stdio: 'ignore' });
            return [child.pid, parseInt(grandchild), daemon.pid];
            """);
    List<ProcessHandle> processes =
        Splitter.on(',')
            .splitToStream(pids)
            .map(pid -> ProcessHandle.of(Long.parseLong(pid)).orElseThrow())
            .toList();
    try {
      realm.close();

      // An orphan that nobody has reaped is still listed, but no longer has a program.
      await()
          .atMost(LIMIT)
          .until(
              () ->
                  processes.subList(0, 2).stream()
                      .allMatch(ended -> ended.info().command().isEmpty()));
      assertThat(processes.get(2).info().command()).isPresent();
    } finally {
      processes.forEach(ProcessHandle::destroyForcibly);
    }
  }

  @Test
  void closingEndsItsSockets() throws Exception {
    int port =
        Integer.parseInt(
            realm.evaluate(
                "return require('net').createServer((s) => s.write('!')).listen(0, '127.0.0.1').address().port"));
    try (Socket client = new Socket(InetAddress.getLoopbackAddress(), port)) {
      client.setSoTimeout((int) LIMIT.toMillis());
      assertThat(client.getInputStream().read()).isEqualTo('!');

      realm.close();

      assertThat(client.getInputStream().read()).isEqualTo(-1);
    }
  }

  @Test
  void deepRecursionWorksAndEndlessRecursionCanBeCaught() throws Exception {
    assertThat(
            realm.evaluate(
                """
                const depth = (n) => (n === 0 ? 0 : 1 + depth(n - 1));
                try { depth(Infinity) } catch (error) { return [error.name, depth(3000)] }
                """))
        .isEqualTo("RangeError,3000");
  }

  @Test
  void scriptsReachNoJava() throws Exception {
    assertThat(
            realm.evaluate(
                """
                const doors = ['Java', 'java', 'Packages', 'Polyglot', 'Graal', 'load', 'loadWithNewGlobal', 'binding'];
                const failure = await require('fs/promises').readFile('missing').catch((error) => error);
                const results = [failure, Buffer.from('a').buffer, require('fs').readdirSync('.'), require('os').userInfo()];
                return [
                  ...doors.filter((name) => name in globalThis),
                  ...results.filter((value) => 'getClass' in value || Reflect.ownKeys(value).includes('class')),
                ];
                """))
        .isEmpty();
  }

  @Test
  void execPathIsARuntimeOnTheRealmsPath() throws Exception {
    Path node = Files.createFile(directory.resolve(OS.WINDOWS.isCurrentOs() ? "node.exe" : "node"));
    assertThat(node.toFile().setExecutable(true)).isTrue();

    try (TestRealm with = new TestRealm(directory, Map.of("PATH", directory.toString()));
        TestRealm without = new TestRealm(directory, Map.of("PATH", ""))) {
      assertThat(with.evaluate("return process.execPath")).isEqualTo(node.toString());
      assertThat(
              without.evaluate(
                  "return require('child_process').spawnSync(process.execPath).error.message"))
          .isEqualTo("spawnSync node ENOENT");
    }
  }
}
