// The symmetric half of Web Crypto: digests, HMAC, AES, PBKDF2 and HKDF.
const { createCipheriv, createDecipheriv } = require('../internal/crypto/cipher.js');
const { createHash, createHmac, hkdfSync, pbkdf2Sync } = require('../internal/crypto/hash.js');
const { concatBytes, decode, toBytes } = require('../internal/encoding.js');
const { unsupported, unsupportedFunction } = require('../internal/unsupported.js');
const { DOMException } = require('./dom-exception.js');

/** @typedef {string | Record<string, any>} Algorithm */

const CIPHERS = ['AES-CBC', 'AES-CTR', 'AES-GCM'];

/** @type {WeakMap<CryptoKey, Uint8Array>} */
const secrets = new WeakMap();

/** @param {Algorithm} algorithm @param {string[]} known @returns {Record<string, any>} */
function normalize(algorithm, known) {
  const given = typeof algorithm === 'string' ? { name: algorithm } : algorithm;
  const name = given.name.toUpperCase();
  if (!known.includes(name)) throw unsupported(`The Web Crypto algorithm ${given.name}`);
  return { ...given, name, ...(given.hash && { hash: { name: given.hash.name ?? given.hash } }) };
}

class CryptoKey {
  type = 'secret';

  /** @param {Uint8Array} secret @param {Algorithm} algorithm @param {boolean} extractable @param {string[]} usages */
  constructor(secret, algorithm, extractable, usages) {
    /** @type {Record<string, any>} */
    this.algorithm = { ...normalize(algorithm, [...CIPHERS, 'HMAC', 'HKDF', 'PBKDF2']), length: secret.length * 8 };
    this.extractable = extractable;
    this.usages = usages;
    secrets.set(this, new Uint8Array(secret));
  }

  get [Symbol.toStringTag]() {
    return 'CryptoKey';
  }
}

/** @param {CryptoKey} key @param {string} [usage] */
function secretOf(key, usage) {
  const secret = secrets.get(key);
  if (secret && (usage ? key.usages.includes(usage) : key.extractable)) return secret;
  throw new DOMException('The requested operation is not valid for the provided key', 'InvalidAccessError');
}

/** @param {Uint8Array[]} chunks */
function toArrayBuffer(...chunks) {
  return concatBytes(chunks).buffer;
}

/** @param {Algorithm} algorithm */
function keyBits(algorithm) {
  const { length, hash } = normalize(algorithm, [...CIPHERS, 'HMAC']);
  return length ?? (['SHA-384', 'SHA-512'].includes(hash?.name) ? 1024 : 512);
}

/** @param {Algorithm} algorithm @param {CryptoKey} key @param {string} usage @param {unknown} data */
function mac(algorithm, key, usage, data) {
  normalize(algorithm, ['HMAC']);
  return createHmac(key.algorithm.hash.name, secretOf(key, usage)).update(data).digest();
}

/** @param {Algorithm} algorithm @param {CryptoKey} key @param {'encrypt' | 'decrypt'} usage @param {unknown} data */
function crypt(algorithm, key, usage, data) {
  const { name, iv, counter, additionalData, tagLength = 128 } = normalize(algorithm, CIPHERS);
  const secret = secretOf(key, usage);
  const create = usage === 'encrypt' ? createCipheriv : createDecipheriv;
  const tagBytes = tagLength / 8;
  try {
    const cipher = create(name.replace('-', `-${secret.length * 8}-`), secret, iv ?? counter, {
      authTagLength: tagBytes,
    });
    const bytes = toBytes(data);
    if (name !== 'AES-GCM') return toArrayBuffer(cipher.update(bytes), cipher.final());
    if (additionalData) cipher.setAAD(additionalData);
    if (usage === 'encrypt') return toArrayBuffer(cipher.update(bytes), cipher.final(), cipher.getAuthTag());
    return toArrayBuffer(
      cipher.setAuthTag(bytes.subarray(-tagBytes)).update(bytes.subarray(0, -tagBytes)),
      cipher.final(),
    );
  } catch (cause) {
    throw new DOMException('The operation failed for an operation-specific reason', { name: 'OperationError', cause });
  }
}

/** @param {Algorithm} algorithm @param {CryptoKey} key @param {string} usage @param {number} bits */
function derive(algorithm, key, usage, bits) {
  const { name, hash, salt, info, iterations } = normalize(algorithm, ['HKDF', 'PBKDF2']);
  const secret = secretOf(key, usage);
  return toBytes(
    name === 'HKDF'
      ? hkdfSync(hash.name, secret, salt, info, bits / 8)
      : pbkdf2Sync(secret, salt, iterations, bits / 8, hash.name),
  );
}

const subtle = {
  /** @param {Algorithm} algorithm @param {unknown} data */
  digest: async (algorithm, data) =>
    toArrayBuffer(
      createHash(normalize(algorithm, ['SHA-1', 'SHA-256', 'SHA-384', 'SHA-512']).name)
        .update(data)
        .digest(),
    ),
  /** @param {string} format @param {any} data @param {[Algorithm, boolean, string[]]} rest */
  async importKey(format, data, ...rest) {
    if (format !== 'raw' && data.kty !== 'oct') throw unsupported(`Importing an asymmetric key as ${format}`);
    return new CryptoKey(format === 'raw' ? toBytes(data) : toBytes(data.k, 'base64url'), ...rest);
  },
  /** @param {string} format @param {CryptoKey} key */
  exportKey: async (format, key) =>
    format === 'jwk'
      ? { kty: 'oct', k: decode(secretOf(key), 'base64url'), key_ops: key.usages, ext: true }
      : toArrayBuffer(secretOf(key)),
  /** @param {[Algorithm, boolean, string[]]} rest */
  generateKey: async (...rest) => new CryptoKey(binding('crypto').random(keyBits(rest[0]) / 8), ...rest),
  /** @param {Algorithm} algorithm @param {CryptoKey} key @param {unknown} data */
  sign: async (algorithm, key, data) => toArrayBuffer(mac(algorithm, key, 'sign', data)),
  /** @param {Algorithm} algorithm @param {CryptoKey} key @param {unknown} signature @param {unknown} data */
  verify: async (algorithm, key, signature, data) =>
    binding('crypto').equal(mac(algorithm, key, 'verify', data), toBytes(signature)),
  /** @param {Algorithm} algorithm @param {CryptoKey} key @param {unknown} data */
  encrypt: async (algorithm, key, data) => crypt(algorithm, key, 'encrypt', data),
  /** @param {Algorithm} algorithm @param {CryptoKey} key @param {unknown} data */
  decrypt: async (algorithm, key, data) => crypt(algorithm, key, 'decrypt', data),
  /** @param {Algorithm} algorithm @param {CryptoKey} key @param {number} bits */
  deriveBits: async (algorithm, key, bits) => toArrayBuffer(derive(algorithm, key, 'deriveBits', bits)),
  /** @param {Algorithm} algorithm @param {CryptoKey} key @param {[Algorithm, boolean, string[]]} rest */
  deriveKey: async (algorithm, key, ...rest) =>
    new CryptoKey(derive(algorithm, key, 'deriveKey', keyBits(rest[0])), ...rest),
  wrapKey: unsupportedFunction('crypto.subtle.wrapKey'),
  unwrapKey: unsupportedFunction('crypto.subtle.unwrapKey'),
};

module.exports = { CryptoKey, subtle };
