const { createHash, createHmac, getHashes } = require('../internal/crypto/hash.js');
const { bytesOf } = require('../web/blob.js');
const { toBytes } = require('../internal/encoding.js');
const { unsupportedFunction } = require('../internal/unsupported.js');

/** @param {unknown} data @param {number | bigint} [seed] */
function wyhash(data, seed = 0) {
  return BigInt(binding('fastHash').wyhash(bytesOf(data), String(BigInt.asUintN(64, BigInt(seed)))));
}

const hash = Object.assign(wyhash.bind(null), {
  wyhash,
  adler32: (/** @type {unknown} */ data) => binding('zlib').checksum('adler32', bytesOf(data)),
  crc32: (/** @type {unknown} */ data) => binding('zlib').checksum('crc32', bytesOf(data)),
  xxHash32: (/** @type {unknown} */ data, seed = 0) => binding('fastHash').xxHash32(bytesOf(data), seed >>> 0),
});
for (const name of [
  'cityHash32',
  'cityHash64',
  'murmur32v2',
  'murmur32v3',
  'murmur64v2',
  'rapidhash',
  'xxHash3',
  'xxHash64',
]) {
  Reflect.set(hash, name, unsupportedFunction(`Bun.hash.${name}`));
}

class CryptoHasher {
  static algorithms = getHashes();
  #hash;

  /** @param {string} algorithm @param {unknown} [key] makes it an HMAC */
  constructor(algorithm, key) {
    this.algorithm = algorithm;
    this.#hash = key === undefined ? createHash(algorithm) : createHmac(algorithm, key);
  }

  /** @param {string} algorithm @param {unknown} data @param {string} [encoding] */
  static hash(algorithm, data, encoding) {
    return new CryptoHasher(algorithm).update(data).digest(encoding);
  }

  /** @param {unknown} data @param {string} [encoding] */
  update(data, encoding) {
    this.#hash.update(typeof data === 'string' ? toBytes(data, encoding) : bytesOf(data));
    return this;
  }

  /**
   * Leaves the hasher empty.
   * @param {string | ArrayBufferView} [output] an encoding, or where to put the bytes
   */
  digest(output) {
    const result = this.#hash.digest(typeof output === 'string' ? output : undefined);
    this.#hash = createHash(this.algorithm);
    if (typeof output !== 'object') return result;
    toBytes(output).set(result);
    return output;
  }

  copy() {
    const copy = new CryptoHasher(this.algorithm);
    copy.#hash = this.#hash.copy();
    return copy;
  }
}

/** @param {string} algorithm */
function hasherOf(algorithm) {
  return class extends CryptoHasher {
    constructor() {
      super(algorithm);
    }

    /** @param {unknown} data @param {any} [encoding] */
    static hash(data, encoding) {
      return CryptoHasher.hash(algorithm, data, encoding);
    }
  };
}

module.exports = {
  CryptoHasher,
  hash,
  ...Object.fromEntries(['MD5', 'SHA1', 'SHA224', 'SHA256', 'SHA384', 'SHA512'].map((name) => [name, hasherOf(name)])),
};
