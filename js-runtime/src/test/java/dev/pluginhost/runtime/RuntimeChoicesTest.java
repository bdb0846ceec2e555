package dev.pluginhost.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Behaviour that no parity script covers, because Node 22 lacks it, warns of it or differs. */
class RuntimeChoicesTest {
  @TempDir Path directory;

  @Test
  void fetchUsesTheProxyOfTheRealmsEnvironmentExceptWhereExempt() throws Exception {
    assertThat(
            evaluate(
                """
                const server = require('http').createServer((request, response) => response.end(request.url));
                const { port } = server.listen(0, '127.0.0.1').address();
                process.env.HTTP_PROXY = `127.0.0.1:${port}`;
                const get = async (url) => (await fetch(url)).text();
                return [await get('http://my_service.invalid/a|b'), await get(`http://127.0.0.1:${port}/100%`)];
                """))
        .isEqualTo("http://my_service.invalid/a|b,/100%25");
  }

  @Test
  void fetchSaysThatAProxyRefusedTheTunnel() throws Exception {
    assertThat(
            evaluate(
                """
                const server = require('http').createServer();
                server.on('connect', (_, client) => client.end('HTTP/1.1 407 Who\\r\\nContent-Length: 0\\r\\n\\r\\n'));
                const proxy = `127.0.0.1:${server.listen(0, '127.0.0.1').address().port}`;
                const { cause } = await fetch('https://service.invalid/', { proxy }).catch((error) => error);
                return [cause.code, cause.message];
                """))
        .isEqualTo("ERR_PROXY_TUNNEL,The proxy answered 407 for service.invalid:443");
  }

  @Test
  void fetchRefusesHeadersPastTheLimitInEitherDirection() throws Exception {
    assertThat(
            evaluate(
                """
                const header = (kilobytes) => 'x'.repeat(kilobytes << 10);
                let arrived = 0;
                const server = require('net').createServer((socket) => socket.on('error', () => {}).once('data', (request) => {
                  arrived++;
                  const size = Number(/\\d+/.exec(request.toString('latin1', 0, 20)));
                  socket.end(`HTTP/1.1 204 OK\\r\\nConnection: close\\r\\nLong: ${header(size)}\\r\\n\\r\\n`);
                }));
                const url = `http://127.0.0.1:${server.listen(0, '127.0.0.1').address().port}/`;
                const get = (size, headers) => fetch(url + size, { headers }).then(({ status }) => status, ({ message }) => message);
                return [await get(64), await get(1025), await get(0, { long: header(1025) }), arrived];
                """))
        .isEqualTo("204,fetch failed,fetch failed,2");
  }

  @Test
  void nodeSqliteSharesBunsDatabases() throws Exception {
    assertThat(
            evaluate(
                """
                new (require('bun:sqlite').Database)('a.db').run('CREATE TABLE t (a)');
                const db = new (require('node:sqlite').DatabaseSync)('a.db');
                const { changes } = db.prepare('INSERT INTO t VALUES (:a)').run({ a: 'x' });
                try { db.exec('nonsense') } catch ({ code }) { return [changes, db.prepare('SELECT a FROM t').get().a, code] }
                """))
        .isEqualTo("1,x,ERR_SQLITE_ERROR");
  }

  @Test
  void aRealmsInputIsEmptySoAQuestionFailsInsteadOfWaiting() throws Exception {
    assertThat(
            evaluate(
                """
                const prompt = require('readline/promises').createInterface({ input: process.stdin });
                return prompt.question('Continue?').catch((error) => error.name);
                """))
        .isEqualTo("AbortError");
  }

  @Test
  void windowsPathsAndUrlsConvertBothWays() throws Exception {
    assertThat(
            evaluate(
                """
                const { fileURLToPath, pathToFileURL } = require('url');
                return ['C:\\\\a b\\\\é', '\\\\\\\\host\\\\share\\\\f'].flatMap((path) => {
                  const url = pathToFileURL(path, { windows: true });
                  return [url, fileURLToPath(url, { windows: true }) === path];
                });
                """))
        .isEqualTo("file:///C:/a%20b/%C3%A9,true,file://host/share/f,true");
  }

  @Test
  void asynchronousWorkOnFilesLetsTheLoopTurn() throws Exception {
    assertThat(
            evaluate(
                """
                const fs = require('fs/promises');
                await Bun.write('tree/a/b/c/d/e/f/g/file', '1');
                const file = Bun.file('tree/a/b/c/d/e/f/g/file');
                const often = (action) => async () => { for (let i = 0; i < 8; i++) await action() };
                const work = {
                  text: often(() => file.text()),
                  bytes: often(() => file.arrayBuffer()),
                  exists: often(() => file.exists()),
                  scan: () => Array.fromAsync(new Bun.Glob('**/none').scan()),
                  readdir: () => fs.readdir('tree', { recursive: true }),
                  cp: () => fs.cp('tree', 'copy', { recursive: true }),
                  rm: () => fs.rm('copy', { recursive: true }),
                };
                let turns = 0;
                (function count() { turns++; setImmediate(count) })();
                const greedy = [];
                for (const [name, run] of Object.entries(work)) {
                  turns = 0;
                  await run();
                  if (turns < 4) greedy.push(name);
                }
                return greedy;
                """))
        .isEmpty();
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "NTFS would write all 4 GiB")
  void aSliceOrAStreamReadsOnlyItsPartOfAFile() throws Exception {
    assertThat(
            evaluate(
                """
                await Bun.write('huge', 'abcdef');
                require('fs').truncateSync('huge', 2 ** 32);
                const file = Bun.file('huge');
                const reader = file.stream().getReader();
                const { value } = await reader.read();
                await reader.cancel();
                const part = file.slice(1, 5).slice(-3);
                return [value[0], part.size, await part.text(), await file.slice(-2).bytes()];
                """))
        .isEqualTo("97,3,cde,0,0");
  }

  @Test
  @Timeout(60)
  void aDroppedWriterOrStreamClosesItsFile() throws Exception {
    try (TestRealm realm = new TestRealm(directory)) {
      String openCount =
          """
          const isOpen = (fd) => { try { return !!require('fs').fstatSync(fd) } catch { return false } };
          await Bun.sleep(10);
          return [3, 4].filter(isOpen).length;
          """;
      realm.evaluate(
          """
          globalThis.kept = [Bun.file('log').writer()];
          kept[0].write('line');
          kept.push(Bun.file('log').stream().getReader());
          await kept[1].read();
          """);
      assertThat(realm.evaluate(openCount)).isEqualTo("2");

      realm.evaluate("kept = null");
      while (!realm.evaluate(openCount).equals("0")) {
        System.gc();
      }
    }
  }

  private String evaluate(String body) throws Exception {
    try (TestRealm realm = new TestRealm(directory, Map.of("PATH", System.getenv("PATH")))) {
      return realm.evaluate(body);
    }
  }
}
