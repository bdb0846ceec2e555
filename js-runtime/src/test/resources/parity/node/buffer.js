const { isUtf8 } = require('node:buffer');
const { StringDecoder } = require('node:string_decoder');

const show = (...values) => console.log(JSON.stringify(values));
const sample = Buffer.from('aé€😀');

for (const encoding of ['utf8', 'hex', 'base64', 'base64url', 'latin1', 'ascii', 'utf16le']) {
  const decoder = new StringDecoder(encoding);
  const pieces = [...sample].map((byte) => decoder.write(Buffer.from([byte])));
  show(
    encoding,
    sample.toString(encoding),
    Buffer.from(sample.toString(encoding), encoding).length,
    pieces.join('') + decoder.end(),
  );
}
show(
  Buffer.from('\ud800x'),
  Buffer.from('abzz', 'hex'),
  Buffer.from('YW Jj-_', 'base64'),
  Buffer.from([257, -1]),
  Buffer.byteLength('é€'),
);
show(
  sample.indexOf('€'),
  sample.lastIndexOf(0x80),
  sample.includes('x'),
  sample.indexOf('a', -2),
  sample.toString('utf8', 1, 3),
);
show(
  Buffer.concat([sample, sample], 3),
  Buffer.alloc(5, 'ab'),
  Buffer.compare(sample, Buffer.from('b')),
  sample.equals(Buffer.from(sample)),
);

const shared = Buffer.alloc(8);
shared.slice(2, 4).fill(7);
show(
  shared,
  shared.write('ééé', 3),
  shared,
  sample.copy(shared, 6),
  Buffer.isBuffer(shared.subarray(1)),
  shared instanceof Uint8Array,
);
shared.writeUInt32BE(0xdeadbeef);
shared.writeIntLE(-2, 4, 3);
show(
  shared.toString('hex'),
  shared.readInt32LE(),
  shared.readUint16BE(1),
  shared.readIntLE(4, 3),
  String(shared.readBigUInt64BE()),
  shared.swap16(),
);
for (const action of [
  () => shared.readInt32BE(6),
  () => shared.writeUInt8(256),
  () => Buffer.from(1),
  () => shared.toString('x'),
]) {
  try {
    action();
  } catch ({ name, code }) {
    show(name, code);
  }
}

const streaming = new TextDecoder();
show(
  streaming.decode(sample.subarray(0, 4), { stream: true }),
  streaming.decode(sample.subarray(4)),
  streaming.decode(Buffer.from('\ufeffa')),
);
show(
  new TextDecoder('utf-16le').decode(Buffer.from('hi', 'utf16le')),
  new TextEncoder().encodeInto('aé€', new Uint8Array(4)),
);
show(
  isUtf8(sample),
  isUtf8(sample.subarray(2)),
  btoa('é'),
  atob(' 6Q== '),
  await new Blob(['a', sample]).slice(1, 4).text(),
);
try {
  new TextDecoder('utf-8', { fatal: true }).decode(sample.subarray(2));
} catch ({ code }) {
  show(code);
}

const sparse = Buffer.alloc(5000);
for (const at of [0, 255, 1023, 4998]) sparse.write('ab', at);
console.log(
  [1, 256, 1024, 4999, -2].map((from) => sparse.indexOf('ab', from)).join(),
  [4997, 1022, 254, -5001].map((from) => sparse.lastIndexOf('ab', from)).join(),
  sparse.indexOf(98, 1025),
  sparse.indexOf('', 6000),
);
