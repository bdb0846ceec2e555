// Unix only: its programs and signals.
const { exec, execFile, execFileSync, execSync, spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { text } = require('node:stream/consumers');
const { promisify } = require('node:util');

const show = (...values) => console.log(JSON.stringify(values));

process.env.PARITY = 7;
fs.mkdirSync('bin');
fs.writeFileSync('bin/greet', '#!/bin/sh\necho "hello $1"', { mode: 0o755 });
show(
  execSync('echo $PARITY', { encoding: 'utf8' }),
  execSync('cat', { input: 'é' }),
  execSync('ls', { cwd: 'bin' }).toString(),
);
show(execFileSync('greet', ['$HOME; x'], { env: { PATH: `${process.cwd()}/bin` }, encoding: 'utf8' }));
try {
  execSync('echo out; echo err >&2; exit 3', { stdio: 'pipe', encoding: 'utf8' });
} catch ({ message, status, stdout, stderr }) {
  show(message, status, stdout, stderr);
}
for (const result of [
  spawnSync('no-such-program'),
  spawnSync('sleep', ['60'], { timeout: 50 }),
  spawnSync('sh', ['-c', 'kill -9 $$']),
  spawnSync('true', { cwd: 'nope' }),
]) {
  show(result.status, result.signal, result.error?.code, result.error?.message);
}
show(spawnSync('yes', { maxBuffer: 10 }).error.code, spawnSync('echo', ['inherited'], { stdio: 'inherit' }).stdout);

const cat = spawn('cat');
cat.stdin.end('x'.repeat(300_000));
const closed = once(cat, 'close');
show((await text(cat.stdout)).length, await closed, cat.exitCode);

const sleeper = spawn('sleep', ['60']);
show(process.kill(sleeper.pid, 0), sleeper.kill('SIGUSR1'), await once(sleeper, 'exit'), sleeper.killed);

const missing = spawn('no-such-program', ['a']);
const [{ code, syscall, spawnargs }] = await once(missing, 'error');
show(code, syscall, spawnargs, missing.pid);

const log = fs.openSync('out.log', 'a');
await once(spawn('echo to file', { shell: true, detached: true, stdio: ['ignore', log, log] }), 'close');
show(fs.readFileSync('out.log', 'utf8'), await once(spawn('echo', ['unread']), 'close'));

show(await promisify(exec)('echo a; echo b >&2'));
show(
  await promisify(execFile)('sh', ['-c', 'echo no >&2; exit 2']).catch((error) => [
    error.message,
    error.code,
    error.stderr,
  ]),
);
show(await promisify(execFile)('no-such-program').catch((error) => error.code));
show(await promisify(execFile)('sleep', ['60'], { timeout: 50 }).catch((error) => [error.killed, error.signal]));
show(await promisify(execFile)('sleep', ['60'], { signal: AbortSignal.timeout(20) }).catch((error) => error.name));
show(await promisify(execFile)('yes', { maxBuffer: 4 }).catch((error) => [error.code, error.stdout]));

// A listener of exec's output gets text, and a stream that two children write to outlives the first.
const talking = exec('echo hi');
console.log(typeof (await once(talking.stdout, 'data'))[0]);
const collector = spawn('cat');
for (const word of ['one', 'two']) {
  const writer = spawn('echo', [word], { stdio: ['ignore', collector.stdin, 'ignore'] });
  await once(writer, 'close');
}
collector.stdin.end();
console.log(JSON.stringify(await text(collector.stdout)));

// All that a child wrote is in the shared stream when it exits, however slowly that is read.
const counter = spawn('sh', ['-c', 'sleep 0.2; wc -c']);
await once(spawn('head', ['-c', '100000', '/dev/zero'], { stdio: ['ignore', counter.stdin, 'ignore'] }), 'exit');
counter.stdin.end();
console.log(Number(await text(counter.stdout)));
