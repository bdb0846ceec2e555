// Windows only: cmd.exe and batch files.
const { exec, execFileSync, execSync, spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { promisify } = require('node:util');

const show = (...values) => console.log(JSON.stringify(values));
const encoding = 'utf8';

process.env.PARITY = 7;
fs.mkdirSync('my bin');
fs.writeFileSync('my bin/greet.cmd', '@echo hello %1\r\n');
const PATH = `${process.cwd()}\\my bin`;
show(execSync('echo %parity% "a  b"&& echo two', { encoding }), execSync('dir /b', { cwd: 'my bin', encoding }));
show(execSync('"my bin\\greet" "a b"', { encoding }), execSync('greet x', { env: { ...process.env, PATH }, encoding }));
show(execSync('echo %A%', { env: { a: 'lower', A: 'upper' }, encoding }));
show(execSync('echo %USERPROFILE%', { env: {}, encoding }).trim() === process.env.USERPROFILE);
show(execFileSync('cmd', ['/c', 'echo', 'a b', 'c"d', ''], { encoding }));
show(execFileSync('cmd.exe', ['/c', 'echo a "b" c'], { windowsVerbatimArguments: true, encoding }));

show(
  await promisify(exec)('echo out&& echo err>&2&& exit 3').catch(({ code, stdout, stderr }) => [code, stdout, stderr]),
);
show(spawnSync('no-such-program').error.code, spawnSync('cmd', { cwd: 'nope' }).error.code);
show(spawnSync('exit -1', { shell: true }).status);

const waiting = spawn('cmd', ['/k'], { stdio: ['pipe', 'ignore', 'ignore'] });
show(process.kill(waiting.pid, 0), waiting.kill(), await once(waiting, 'exit'), waiting.kill());

const log = fs.openSync('out.log', 'w');
await once(spawn('echo to file', { shell: true, stdio: ['ignore', log, log] }), 'close');
fs.closeSync(log);
show(fs.readFileSync('out.log', encoding));
