// A bad argument is refused at once, with the code and the words by which scripts know it.
const { EventEmitter } = require('node:events');
const childProcess = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const url = require('node:url');
const util = require('node:util');

const never = () => console.log('The callback was called');
const bytes = Buffer.alloc(4);
const attempts = [
  () => path.basename('a', 1),
  () => path.format(null),
  () => url.format(undefined),
  () => URL.canParse(),
  () => bytes.readInt8('0'),
  () => bytes.readInt16BE(1.5),
  () => bytes.readUIntBE(0, 7),
  () => Buffer.alloc(8).writeBigUInt64LE(2n ** 64n),
  () => bytes.equals('abcd'),
  () => bytes.copy(bytes, -1),
  () => bytes.indexOf({}),
  () => Buffer.concat(bytes),
  () => Buffer.from(new ArrayBuffer(2), 3),
  () => new EventEmitter().setMaxListeners(-1),
  () => util.inherits(function () {}, {}),
  () => util.callbackify(async () => {})(1),
  () => util.styleText('red', 1),
  () => fs.unlink(1, never),
  () => fs.rename('a', null, never),
  () => fs.readFile('a', 'no-such-encoding', never),
  () => fs.open('a', 'rw', never),
  () => fs.chmod('a', '9', never),
  () => fs.close('3', never),
  () => fs.read(3, bytes, 0, 5, null, never),
  () => fs.writeFile('a', 5, never),
  () => fs.mkdir('a', { recursive: 'yes' }, never),
  () => fs.createReadStream('a', { start: 2, end: 1 }),
  () => childProcess.spawn('a', { timeout: 'long' }),
  () => childProcess.execFile('a', { signal: {} }),
  () => childProcess.spawnSync('a', { cwd: 1 }),
];
for (const attempt of attempts) {
  try {
    console.log('Accepted', attempt());
  } catch (error) {
    console.log(error.name, error.code, error.message);
  }
}
try {
  fs.cpSync('.', '../copy', { recursive: true, filter: async () => false });
} catch (error) {
  console.log(error.code);
}
await fs.promises.stat(null).catch((error) => console.log(error.code));
