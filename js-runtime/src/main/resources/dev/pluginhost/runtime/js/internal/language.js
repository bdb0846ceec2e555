// Brings the language of this release of GraalJS into line with Node's and Bun's.

/** @param {object} target @param {Record<string, unknown>} members */
function addMissing(target, members) {
  for (const name of Object.keys(members)) {
    if (!(name in target))
      Object.defineProperty(target, name, { value: members[name], writable: true, configurable: true });
  }
}

/** @param {any} items @param {(item: unknown, index: number) => unknown} [map] */
async function fromAsync(items, map = (item) => item) {
  const array = [];
  for await (const item of items[Symbol.asyncIterator] ? items : Array.from(items))
    array.push(await map(item, array.length));
  return array;
}

/**
 * GraalJS refuses to block. A realm has one thread, so nobody can notify, and a wait is a sleep.
 * @param {any} cells
 * @param {number} index
 * @param {any} expected
 * @param {number} [timeout]
 */
function wait(cells, index, expected, timeout) {
  const wide = cells instanceof BigInt64Array;
  if (!(wide || cells instanceof Int32Array) || !(cells.buffer instanceof SharedArrayBuffer))
    throw new TypeError('Atomics.wait needs a shared Int32Array or BigInt64Array');
  if (Atomics.load(/** @type {any} */ (cells), index) !== (wide ? BigInt.asIntN(64, expected) : expected | 0))
    return 'not-equal';
  const millis = Number.isNaN(Number(timeout)) ? Infinity : Math.max(0, Number(timeout));
  binding('realm').sleep(Math.min(Math.ceil(millis), Number.MAX_SAFE_INTEGER));
  return 'timed-out';
}

Object.assign(Atomics, { wait });
addMissing(Symbol, { dispose: Symbol.for('nodejs.dispose'), asyncDispose: Symbol.for('nodejs.asyncDispose') });
addMissing(Array, { fromAsync });
addMissing(Error, { isError: (/** @type {unknown} */ value) => value instanceof Error });

// GraalJS's 16-bit floats need JDK 20. Node 22 has none either, so scripts test for them.
Reflect.deleteProperty(globalThis, 'Float16Array');
Reflect.deleteProperty(Math, 'f16round');
for (const name of ['getFloat16', 'setFloat16']) Reflect.deleteProperty(DataView.prototype, name);
