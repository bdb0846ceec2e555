const stream = require('node:stream');
const util = require('node:util');
const { buffer, text } = require('node:stream/consumers');

class Square {
  side = 2;
  get area() {
    return this.side ** 2;
  }
}
console.log(util.inspect(new Square(), { showHidden: true, getters: true }), util.format('%o', [1]));
console.log(JSON.stringify(util.inspect([1, 'a', null], { colors: true })), util.inspect(1234567n, { numericSeparator: true }));
console.log(util.inspect('abcdef', { maxStringLength: 2 }));
console.log(util.parseEnv('A=1 # one\r\nexport B="two\\nlines"\n# C=3\nD=\'#\''));
console.log(util.promisify(function named() {}).name, require('node:util/types') === util.types);
console.log(util.isDeepStrictEqual(new Error('a', { cause: 1 }), new Error('a', { cause: 2 })));
console.log(util.isDeepStrictEqual(new DataView(Uint8Array.of(1).buffer), new DataView(Uint8Array.of(2).buffer)));

console.log(Buffer.from('ab', 'utf16le').indexOf(Buffer.of(0, 0x62), 0, 'utf16le'), Buffer.from('aba').lastIndexOf('a', NaN));
console.log(Buffer.copyBytesFrom(Uint16Array.of(1, 2), 1), Buffer.from({ valueOf: () => 'a' }));

const [near, far] = stream.duplexPair();
near.end(Uint16Array.of(0x6968));
console.log(await text(far), await buffer(stream.Readable.from([1, 2])));
const sink = new stream.Writable();
await sink[Symbol.asyncDispose]();
console.log(sink.destroyed, require('node:http').Server().listening);
