const { StringDecoder } = require('../../node/string_decoder.js');
const { asBuffer } = require('../as-buffer.js');
const { concatBytes, toBytes } = require('../encoding.js');
const { codedError } = require('../errors.js');
const { keyBytes } = require('./hash.js');

const MODES = ['cbc', 'cfb', 'ctr', 'ecb', 'gcm', 'ofb'];

function getCiphers() {
  return [128, 192, 256].flatMap((bits) => MODES.map((mode) => `aes-${bits}-${mode}`));
}

/** AES, in either direction. Its state is not private, so that it can become a stream. */
class Cipher {
  /**
   * @param {boolean} encrypt
   * @param {string} algorithm
   * @param {unknown} key
   * @param {unknown} iv
   * @param {{authTagLength?: number}} [options]
   */
  constructor(encrypt, algorithm, key, iv, options) {
    if (!getCiphers().includes(algorithm.toLowerCase()))
      throw require('../unsupported.js').unsupported(`The cipher ${algorithm}`);
    const [, bits, mode] = algorithm.toUpperCase().split('-');
    const parameters = { encrypt, mode, key: keyBytes(key).slice(), iv: toBytes(iv ?? '').slice() };
    if (parameters.key.length * 8 !== Number(bits))
      throw codedError('ERR_CRYPTO_INVALID_KEYLEN', 'Invalid key length', RangeError);
    if (mode === 'GCM' ? parameters.iv.length === 0 : parameters.iv.length !== (mode === 'ECB' ? 0 : 16)) {
      throw codedError('ERR_CRYPTO_INVALID_IV', 'Invalid initialization vector', TypeError);
    }
    this._parameters = {
      ...parameters,
      padded: mode === 'CBC' || mode === 'ECB',
      tagBytes: options?.authTagLength ?? 16,
    };
    /** @type {Uint8Array | undefined} */
    this._tag = undefined;
    /** @type {ReturnType<Bindings['crypto']['cipher']> | undefined} */
    this._started = undefined;
    /** @type {InstanceType<typeof StringDecoder> | undefined} */
    this._decoder = undefined;
  }

  /** @returns {ReturnType<Bindings['crypto']['cipher']>} */
  _engine() {
    const { mode, encrypt, key, iv, padded, tagBytes } = this._parameters;
    return (this._started ??= binding('crypto').cipher(mode, encrypt, key, iv, padded, tagBytes));
  }

  /** @param {Uint8Array} bytes @param {string | undefined} encoding @param {'write' | 'end'} step @returns {any} */
  _output(bytes, encoding, step) {
    if (!encoding || encoding === 'buffer') return asBuffer(bytes);
    return (this._decoder ??= new StringDecoder(encoding))[step](bytes);
  }

  /** @param {unknown} data @param {string} [inputEncoding] @param {string} [outputEncoding] */
  update(data, inputEncoding, outputEncoding) {
    return this._output(this._engine().update(toBytes(data, inputEncoding)), outputEncoding, 'write');
  }

  /** @param {string} [encoding] */
  final(encoding) {
    const { mode, encrypt, tagBytes } = this._parameters;
    let bytes;
    try {
      if (mode === 'GCM' && !encrypt && !this._tag) throw new Error('There is no tag');
      bytes = concatBytes([this._engine().update(this._tag ?? new Uint8Array(0)), this._engine().finish()]);
    } catch {
      throw mode === 'GCM'
        ? new Error('Unsupported state or unable to authenticate data')
        : codedError('ERR_OSSL_BAD_DECRYPT', 'bad decrypt');
    }
    if (mode === 'GCM' && encrypt) [bytes, this._tag] = [bytes.subarray(0, -tagBytes), bytes.subarray(-tagBytes)];
    return this._output(bytes, encoding, 'end');
  }

  /** @param {unknown} data */
  setAAD(data) {
    this._engine().authenticate(toBytes(data));
    return this;
  }

  /** @param {unknown} tag @param {string} [encoding] */
  setAuthTag(tag, encoding) {
    this._tag = toBytes(tag, encoding);
    return this;
  }

  getAuthTag() {
    if (!this._tag) throw codedError('ERR_CRYPTO_INVALID_STATE', 'Invalid state for operation getAuthTag');
    return asBuffer(this._tag);
  }

  setAutoPadding(padded = true) {
    this._parameters.padded &&= padded;
    return this;
  }
}
require('./streamable.js').makeStreamable(
  Cipher,
  (cipher, chunk) => cipher.update(chunk),
  (cipher) => cipher.final(),
);

/** @param {boolean} encrypt */
function factory(encrypt) {
  /** @param {string} algorithm @param {unknown} key @param {unknown} iv @param {{authTagLength?: number}} [options] */
  return (algorithm, key, iv, options) => new Cipher(encrypt, algorithm, key, iv, options);
}

module.exports = { createCipheriv: factory(true), createDecipheriv: factory(false), getCiphers };
