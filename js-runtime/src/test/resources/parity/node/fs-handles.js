const fs = require('node:fs');
const fsp = require('node:fs/promises');
const { pipeline } = require('node:stream/promises');
const { promisify } = require('node:util');

const show = (...values) => console.log(JSON.stringify(values));

fs.mkdirSync('a/b/c', { recursive: true });
const fd = fs.openSync('data', 'w+');
fs.writeSync(fd, 'abcdef');
fs.writeSync(fd, Buffer.from('XYZ'), 1, 2, 0);
fs.ftruncateSync(fd, 8);
fs.fsyncSync(fd);
const window = Buffer.alloc(5, '.');
show(fs.readSync(fd, window, 1, 3, 1), window.toString(), (await promisify(fs.read)(fd, window, 0, 2, 0)).bytesRead);
fs.unlinkSync('data');
show(fs.fstatSync(fd).size);
fs.closeSync(fd);

const handle = await fsp.open('log', 'a+');
await handle.writeFile('first\r\nsecond\n');
await handle.write('third');
show((await handle.stat()).size, (await handle.read(Buffer.alloc(3), 0, 3, 7)).buffer.toString());
await handle.close();
for await (const line of (await fsp.open('log')).readLines()) show(line);
await pipeline(fs.createReadStream('log', { start: 2, end: 9, highWaterMark: 3 }), fs.createWriteStream('part'));
show(await fsp.readFile('part', 'utf8'), await fsp.stat('nope').catch(({ code }) => code));
show(await new Promise((resolve) => fs.createReadStream('nope').on('error', ({ code }) => resolve(code))));
for await (const entry of await fsp.opendir('a/b')) show(entry.name);

const watcher = fs.watch('a/b');
fs.writeFileSync('a/b/new', '');
show(await require('node:events').once(watcher, 'change'));
watcher.close();
