const readline = require('node:readline');
const { PassThrough, Readable, Transform, Writable } = require('node:stream');
const { buffer, text } = require('node:stream/consumers');
const { pipeline } = require('node:stream/promises');
const { promisify } = require('node:util');
const zlib = require('node:zlib');

const upper = new Transform({ transform: (chunk, _, done) => done(null, String(chunk).toUpperCase()) });
console.log(await text(Readable.from(['a', 'b']).pipe(upper)));

const large = Buffer.from(Array.from({ length: 3000 }, (_, i) => i * i).join());
const bytewise = (bytes) => Readable.from([...bytes].map((byte) => Buffer.from([byte])));
console.log((await buffer(Readable.from([large, large]).pipe(zlib.createGzip()).pipe(zlib.createUnzip()))).length);
console.log(
  await text(bytewise(Buffer.concat([zlib.gzipSync('one'), zlib.gzipSync('two')])).pipe(zlib.createGunzip())),
);
console.log(
  zlib.inflateRawSync(zlib.deflateRawSync(large)).equals(large),
  String(await promisify(zlib.inflate)(zlib.deflateSync('z'))),
);
console.log(String(zlib.gunzipSync(Buffer.from('1f8b08080000000000036100cbc80400ac2a93d802000000', 'hex'))));
console.log(await text(bytewise(Buffer.from('CwOAYnJvdGxpIQM=', 'base64')).pipe(zlib.createBrotliDecompress())));
for (const broken of [Buffer.from('plain text'), zlib.gzipSync(large).subarray(0, 40)]) {
  console.log(await promisify(zlib.gunzip)(broken).catch((error) => error.code));
}

const web = Readable.toWeb(Readable.from([Buffer.from('wéb')]))
  .pipeThrough(new CompressionStream('gzip'))
  .pipeThrough(new DecompressionStream('gzip'))
  .pipeThrough(new TextDecoderStream())
  .pipeThrough(new TextEncoderStream());
const received = [];
await pipeline(
  Readable.fromWeb(web),
  Writable.fromWeb(new WritableStream({ write: (chunk) => void received.push(chunk) })),
);
console.log(String(Buffer.concat(received)));

const input = new PassThrough();
const lines = readline.createInterface({ input });
for (const chunk of ['a\r', '\nb\n\n', 'c']) input.write(chunk);
input.end();
for await (const line of lines) console.log(JSON.stringify(line));
