const fs = require('node:fs');
const { once } = require('node:events');
const { Readable } = require('node:stream');
const { text } = require('node:stream/consumers');

// What is written as the file opens keeps its order.
const ordered = fs.WriteStream('ordered').on('open', () => {
  ordered.write('first ');
  process.nextTick(() => ordered.end('second'));
});
await once(ordered, 'close');
console.log(fs.readFileSync('ordered', 'utf8'), ordered.fd, ordered.bytesWritten);

const empty = fs.createWriteStream('without-text').on('open', () => console.log('open'));
await once(empty.end(() => console.log('finish')), 'close');

const calls = [];
const noting = Object.fromEntries(
  ['open', 'read', 'close'].map((name) => [name, (...args) => (calls.push(name), fs[name](...args))]),
);
const part = new fs.createReadStream('ordered', { fs: noting, start: 6, end: 8 });
console.log((await Promise.all([text(part), once(part, 'close')]))[0], ...calls);

// Closing a handle waits for the stream that writes through it.
const handle = await fs.promises.open('handled', 'w');
handle.on('close', () => console.log('handle closed'));
handle.createWriteStream().write('all of it');
await handle.close();
console.log(fs.readFileSync('handled', 'utf8'), handle.fd);
await handle.stat().catch((error) => console.log(error.code));

const reader = await fs.promises.open('handled');
console.log(await text(reader.readableWebStream()));
await reader.close();

await fs.promises.writeFile('latin', Readable.from(['é', 'ü']), 'latin1');
console.log(fs.readFileSync('latin'), fs.readdirSync('.', 'buffer')[0]);

const fd = fs.openSync('latin');
const [count, buffer] = await new Promise((resolve) => fs.read(fd, { length: 1 }, (_, ...results) => resolve(results)));
console.log(count, buffer[0]);
fs.closeSync(fd);

const aborted = await new Promise((resolve) => fs.writeFile('never', '', { signal: AbortSignal.abort() }, resolve));
console.log(aborted.name, fs.existsSync('never'));

const directory = await fs.promises.opendir('.');
for await (const entry of directory) if (entry) break;
await (async () => directory.read())().catch((error) => console.log(error.code));

// A file that arrives together with its folder is seen too.
fs.mkdirSync('watched');
fs.mkdirSync('filled');
fs.writeFileSync('filled/inner', '');
if (process.platform === 'linux') {
  const watcher = fs.watch('watched', { recursive: true });
  fs.renameSync('filled', 'watched/filled');
  await new Promise((resolve) => watcher.on('change', (_, name) => name.endsWith('inner') && resolve()));
  watcher.close();
}

const missing = await new Promise((resolve) => fs.watchFile('missing', resolve));
fs.unwatchFile('missing');
console.log(missing.ino, fs.fstatSync(1).isDirectory());
