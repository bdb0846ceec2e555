const { lazyProxy } = require('../internal/lazy.js');

const native = binding('crypto');

const crypto = {
  /** @template {ArrayBufferView} T @param {T} array */
  getRandomValues(array) {
    new Uint8Array(array.buffer, array.byteOffset, array.byteLength).set(native.random(array.byteLength));
    return array;
  },
  randomUUID: () => native.uuid(),
  subtle: lazyProxy(() => require('./subtle-crypto.js').subtle, {}),
};

module.exports = { crypto };
