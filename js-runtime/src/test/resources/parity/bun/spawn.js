// Unix only: its programs and signals.
const show = (...values) => console.log(JSON.stringify(values));

const cat = Bun.spawn(['cat'], { stdin: 'pipe' });
cat.stdin.write('é'.repeat(100_000));
cat.stdin.end();
show(await cat.exited, cat.exitCode, (await new Response(cat.stdout).text()).length);

const loud = Bun.spawn({
  cmd: ['sh', '-c', 'cat; echo $X >&2; exit 4'],
  stdin: new Blob(['in']),
  stderr: 'pipe',
  env: { X: 'x', PATH: process.env.PATH },
});
show(await loud.stdout.text(), await Bun.readableStreamToText(loud.stderr), await loud.exited);

const sleeper = Bun.spawn(['sleep', '60']);
sleeper.kill();
show(await sleeper.exited, sleeper.exitCode, sleeper.signalCode, sleeper.killed);

const { exitCode, success, stdout } = Bun.spawnSync(['cat'], { stdin: Buffer.from('sync') });
show(exitCode, success, stdout.toString(), Bun.which('no-such-program'), Bun.which('sh').endsWith('/sh'));
try {
  Bun.spawn(['no-such-program']);
} catch ({ code, message }) {
  show(code, message);
}
show(await Bun.spawn(['echo', 'default'], { stdio: [undefined, undefined, 'ignore'] }).stdout.text());

process.env.RESTORED = 'set';
process.env.RESTORED = undefined;
show(typeof process.env.RESTORED, Bun.spawnSync(['printenv', 'RESTORED'], { env: process.env }).exitCode);
