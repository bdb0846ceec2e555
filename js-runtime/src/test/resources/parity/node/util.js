const assert = require('node:assert');
const util = require('node:util');

class Point {
  x = 1;
}
const loop = { name: 'loop' };
loop.self = loop;

console.log('%s|%d|%i|%f|%j|%O|%%|%c', 'a', '0x10', 1.9, '2.5', { a: 1 }, [1], 'css', 'rest', -0, 5n);
console.log(
  { a: undefined, 'b-c': null, [Symbol('s')]: "it's", text: 'a\nb' },
  [1, ['x', [2, [3, [4]]]]],
  new Array(3),
  loop,
);
console.log(
  new Map([['k', { v: 1 }]]),
  new Set([1]),
  new Point(),
  Object.create(null),
  new Date(0),
  /x/g,
  Uint8Array.of(1, 2),
);
console.log(
  function named() {},
  async () => {},
  Point,
  class extends Point {},
  Buffer.from('hi'),
  Object(1),
  {
    get lazy() {
      return 1;
    },
  },
);
console.log({ first: 'x'.repeat(40), second: { third: 'y'.repeat(40), fourth: [{ fifth: 5 }] } });
console.log(util.inspect({ a: { b: { c: { d: 1 } } } }, { depth: null }), { [util.inspect.custom]: () => 'custom' });
console.group('group');
console.count();
console.groupEnd();

console.log(
  util.isDeepStrictEqual({ a: new Set([{ b: NaN }]) }, { a: new Set([{ b: NaN }]) }),
  util.isDeepStrictEqual([1], ['1']),
);
console.log(
  util.types.isPromise(Promise.resolve()),
  util.types.isProxy(new Proxy({}, {})),
  util.types.isProxy({}),
  util.types.isProxy(process.env),
);
console.log(util.stripVTControlCharacters('\x1b[31mred\x1b[0m'), await util.promisify((a, done) => done(null, a))(1));
const options = { verbose: { type: 'boolean', short: 'v' }, name: { type: 'string', short: 'n', multiple: true } };
console.log(
  JSON.stringify(util.parseArgs({ args: ['-vnx', '--name=y', 'z', '--', '-v'], options, allowPositionals: true })),
);

assert.deepEqual({ a: 1 }, { a: '1' });
assert.throws(() => assert.strict.deepEqual({ a: 1 }, { a: '1' }), { code: 'ERR_ASSERTION' });
assert.throws(() => assert(0, 'why'), /why/);
await assert.rejects(Promise.reject(new TypeError('t')), TypeError);

const clone = structuredClone({ loop, when: new Date(5), map: new Map([[1, Uint8Array.of(2)]]), point: new Point() });
console.log(clone, clone.loop.self === clone.loop, clone.loop === loop);
try {
  structuredClone({ f() {} });
} catch (error) {
  console.log(error.name, error instanceof DOMException);
}
