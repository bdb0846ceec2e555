// A module with one page of memory that starts with "hi", and a function "add" that passes its sum through the import env.twice.
const bytes = Buffer.from(
  '0061736d01000000010c0260017f017f60027f7f017f020d0103656e760574776963650000030201010503010001' +
    '071002036164640001066d656d6f727902000a0b010900200020016a10000b' +
    '0b08010041000b026869',
  'hex',
);
const imports = { env: { twice: (value) => value * 2 } };
const { exports: wasm } = new WebAssembly.Instance(new WebAssembly.Module(bytes), imports);
console.log(wasm.add(1, 2), (await WebAssembly.instantiate(bytes, imports)).instance.exports.add(2, 3));
new TextEncoder().encodeInto('in wasm', new Uint8Array(wasm.memory.buffer, 8));
console.log(
  new TextDecoder().decode(new Uint8Array(wasm.memory.buffer, 8, 7)),
  Buffer.from(wasm.memory.buffer, 0, 2).toString(),
);

console.log(
  new Intl.DateTimeFormat('en-US', { timeZone: 'UTC', dateStyle: 'long' }).format(0),
  (1234.5).toLocaleString('de-DE'),
);
console.log(
  typeof Symbol.dispose,
  global === globalThis,
  typeof performance.now(),
  require('node:module').isBuiltin('fs/promises'),
);

const many = Array(100_000).fill(1);
console.log([].push(...many), Math.max(...many), String.fromCharCode.apply(null, many).length);

const cells = new Int32Array(new SharedArrayBuffer(4));
const before = performance.now();
console.log(Atomics.wait(cells, 0, 0, 5), performance.now() - before >= 4, Atomics.wait(cells, 0, 1));
