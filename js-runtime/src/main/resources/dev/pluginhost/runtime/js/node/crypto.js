const { asBuffer } = require('../internal/as-buffer.js');
const { toBytes } = require('../internal/encoding.js');
const { lazyExports } = require('../internal/lazy.js');
const { later, whenSettled } = require('../internal/loop.js');
const { crypto: webcrypto } = require('../web/crypto.js');

const native = binding('crypto');
const errors = () => require('../internal/errors.js');
const hashes = lazyExports(
  () => require('../internal/crypto/hash.js'),
  ...['Hash', 'Hmac', 'createHash', 'createHmac', 'getHashes', 'hash', 'hkdfSync', 'pbkdf2Sync'],
);

/**
 * Also takes a callback as its last argument.
 * @param {(...args: any[]) => unknown} operation
 */
function withOptionalCallback(operation) {
  return (/** @type {any[]} */ ...args) => {
    if (typeof args.at(-1) !== 'function') return operation(...args);
    const callback = args.pop();
    return whenSettled(
      later(() => operation(...args)),
      (result) => callback(null, result),
      callback,
    );
  };
}

/** @param {number} size */
function randomBytes(size) {
  if (!(size >= 0 && size < 2 ** 31)) throw errors().outOfRange('size', '>= 0 && <= 2147483647', size);
  return asBuffer(native.random(Math.floor(size)));
}

/** @param {ArrayBufferView | ArrayBuffer} target @param {number} [offset] @param {number} [size] */
function randomFillSync(target, offset = 0, size = Infinity) {
  const unit = Reflect.get(target, 'BYTES_PER_ELEMENT') ?? 1;
  webcrypto.getRandomValues(toBytes(target).subarray(offset * unit, (offset + size) * unit));
  return target;
}

/** @param {number[]} bounds */
function randomInt(...bounds) {
  const [min, max] = bounds.length === 1 ? [0, bounds[0]] : bounds;
  const span = 2 ** 48;
  if (!Number.isSafeInteger(min) || !Number.isSafeInteger(max) || max <= min || max - min >= span) {
    throw errors().outOfRange('max', `greater than the value of "min" (${min})`, max);
  }
  for (;;) {
    // Draws past the last whole multiple of the range would favour its low end.
    const draw = native.random(6).reduce((sum, byte) => sum * 256 + byte, 0);
    if (draw < span - (span % (max - min))) return min + (draw % (max - min));
  }
}

/** @param {ArrayBufferView} left @param {ArrayBufferView} right */
function timingSafeEqual(left, right) {
  if (left.byteLength !== right.byteLength) {
    throw errors().codedError(
      'ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH',
      'Input buffers must have the same byte length',
      RangeError,
    );
  }
  return native.equal(toBytes(left), toBytes(right));
}

/** Secret keys only. */
class KeyObject {
  type = 'secret';
  #secret;

  /** @param {Uint8Array} secret */
  constructor(secret) {
    this.#secret = secret.slice();
    this.symmetricKeySize = secret.length;
  }

  get [Symbol.toStringTag]() {
    return 'KeyObject';
  }

  export() {
    return asBuffer(this.#secret.slice());
  }
}

module.exports = {
  ...hashes,
  KeyObject,
  randomFillSync,
  timingSafeEqual,
  webcrypto,
  ...webcrypto,
  /** @param {unknown} key @param {string} [encoding] */
  createSecretKey: (key, encoding) => new KeyObject(toBytes(key, encoding)),
  getFips: () => 0,
  hkdf: withOptionalCallback(hashes.hkdfSync),
  pbkdf2: withOptionalCallback(hashes.pbkdf2Sync),
  randomBytes: withOptionalCallback(randomBytes),
  randomFill: withOptionalCallback(randomFillSync),
  randomInt: withOptionalCallback(randomInt),
  ...lazyExports(() => require('../internal/crypto/cipher.js'), 'createCipheriv', 'createDecipheriv', 'getCiphers'),
};
