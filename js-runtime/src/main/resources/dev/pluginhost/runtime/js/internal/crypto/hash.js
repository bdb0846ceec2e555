const { bufferOrText } = require('../as-buffer.js');
const { toBytes } = require('../encoding.js');
const { codedError } = require('../errors.js');

const native = binding('crypto');

/**
 * Java's name for each algorithm, by Node's.
 * @type {Map<string, string>}
 */
const DIGESTS = new Map([
  ['md5', 'MD5'],
  ['sha512-224', 'SHA-512/224'],
  ['sha512-256', 'SHA-512/256'],
]);
for (const bits of [1, 224, 256, 384, 512]) DIGESTS.set(`sha${bits}`, `SHA-${bits}`);
for (const bits of [224, 256, 384, 512]) DIGESTS.set(`sha3-${bits}`, `SHA3-${bits}`);

/** @param {string} algorithm */
function javaDigest(algorithm) {
  const name = DIGESTS.get(String(algorithm).toLowerCase().replace('rsa-', '').replace('sha-', 'sha'));
  if (!name) throw require('../unsupported.js').unsupported(`The digest ${algorithm}`);
  return name;
}

/** @param {any} key text, bytes or a KeyObject */
function keyBytes(key) {
  return toBytes(key?.export ? key.export() : key);
}

/** @type {WeakMap<object, Digest>} */
const states = new WeakMap();
/** The digest with which a stream has ended, and for which a script may still ask. @type {WeakMap<object, Uint8Array>} */
const streamed = new WeakMap();

/** @param {object} hash */
function stateOf(hash) {
  const digest = states.get(hash);
  if (!digest) throw codedError('ERR_CRYPTO_HASH_FINALIZED', 'Digest already called');
  return digest;
}

/** A hash or an HMAC. */
class Hash {
  /** @param {Digest} digest */
  constructor(digest) {
    states.set(this, digest);
  }

  /** @param {unknown} data @param {string} [encoding] */
  update(data, encoding) {
    stateOf(this).update(toBytes(data, encoding));
    return this;
  }

  /** @param {string} [encoding] */
  digest(encoding) {
    const bytes = streamed.get(this) ?? stateOf(this).finish();
    states.delete(this);
    streamed.delete(this);
    return bufferOrText(bytes, encoding);
  }

  copy() {
    return new Hash(stateOf(this).copy());
  }
}
require('./streamable.js').makeStreamable(
  Hash,
  (hash, chunk) => void hash.update(chunk),
  (hash) => states.has(hash) && streamed.set(hash, hash.digest()).get(hash),
);

/** @param {string} algorithm */
function createHash(algorithm) {
  return new Hash(native.digest(javaDigest(algorithm)));
}

/** @param {string} algorithm @param {unknown} key */
function createHmac(algorithm, key) {
  return new Hash(native.hmac(javaDigest(algorithm), keyBytes(key)));
}

/**
 * @param {unknown} password
 * @param {unknown} salt
 * @param {number} rounds
 * @param {number} size
 * @param {string} digest
 */
function pbkdf2Sync(password, salt, rounds, size, digest) {
  if (!(rounds >= 1)) throw require('../errors.js').outOfRange('iterations', '>= 1', rounds);
  return bufferOrText(native.pbkdf2(javaDigest(digest), keyBytes(password), toBytes(salt), rounds, size));
}

/**
 * RFC 5869.
 * @param {string} digest
 * @param {unknown} key
 * @param {unknown} salt
 * @param {unknown} info
 * @param {number} size
 */
function hkdfSync(digest, key, salt, info, size) {
  const extracted = createHmac(digest, salt).update(keyBytes(key)).digest();
  if (size > 255 * extracted.length) throw codedError('ERR_CRYPTO_INVALID_KEYLEN', 'Invalid key length', RangeError);
  const output = new Uint8Array(size);
  let block = new Uint8Array(0);
  for (let offset = 0, counter = 1; offset < size; offset += block.length, counter++) {
    block = createHmac(digest, extracted).update(block).update(info).update(Uint8Array.of(counter)).digest();
    output.set(block.subarray(0, size - offset), offset);
  }
  return output.buffer;
}

module.exports = {
  Hash,
  Hmac: Hash,
  createHash,
  createHmac,
  hkdfSync,
  keyBytes,
  pbkdf2Sync,
  getHashes: () => [...DIGESTS.keys()].sort(),
  /** @param {string} algorithm @param {unknown} data @param {string} [encoding] */
  hash: (algorithm, data, encoding = 'hex') => createHash(algorithm).update(data).digest(encoding),
};
