const { asBuffer } = require('../internal/as-buffer.js');
const { concatBytes, toBytes } = require('../internal/encoding.js');
const { lazyProxy } = require('../internal/lazy.js');
const { later, whenSettled } = require('../internal/loop.js');

const native = binding('zlib');

const constants = {
  Z_NO_FLUSH: 0,
  Z_PARTIAL_FLUSH: 1,
  Z_SYNC_FLUSH: 2,
  Z_FULL_FLUSH: 3,
  Z_FINISH: 4,
  Z_BLOCK: 5,
  Z_NO_COMPRESSION: 0,
  Z_BEST_SPEED: 1,
  Z_BEST_COMPRESSION: 9,
  Z_DEFAULT_COMPRESSION: -1,
  Z_OK: 0,
  Z_DEFAULT_STRATEGY: 0,
  Z_DEFAULT_WINDOWBITS: 15,
  Z_MIN_CHUNK: 64,
  BROTLI_OPERATION_FLUSH: 1,
};

/**
 * The format of each class, and whether it compresses.
 * @type {Record<string, [string, boolean]>}
 */
const CODECS = {
  Gzip: ['gzip', true],
  Gunzip: ['gzip', false],
  Deflate: ['deflate', true],
  Inflate: ['deflate', false],
  DeflateRaw: ['deflate-raw', true],
  InflateRaw: ['deflate-raw', false],
  BrotliDecompress: ['brotli', false],
  Unzip: ['detect', false],
};

/** @typedef {{level?: number, finishFlush?: number, maxOutputLength?: number}} Options */

class Codec {
  /** @type {ReturnType<typeof native.codec> | undefined} */
  #codec;
  #name;
  #options;

  /** @param {string} name @param {Options} [options] */
  constructor(name, options = {}) {
    this.#name = name;
    this.#options = options;
  }

  /** @param {Uint8Array} bytes */
  update(bytes, flush = false) {
    const [format, compress] = CODECS[this.#name];
    const detected = bytes[0] === 0x1f ? 'gzip' : 'deflate';
    this.#codec ??= native.codec(format === 'detect' ? detected : format, compress, this.#options.level ?? -1);
    return this.#codec.update(bytes, flush);
  }

  finish() {
    // HTTP clients ask for a mere flush, to accept a body that was cut short.
    const { finishFlush = constants.Z_FINISH } = this.#options;
    const complete = finishFlush === constants.Z_FINISH || this.#name === 'BrotliDecompress';
    const pending = this.update(new Uint8Array(0), !complete);
    return complete && this.#codec ? concatBytes([pending, this.#codec.finish()]) : pending;
  }
}

/** @param {string} name @param {unknown} data @param {Options} [options] */
function convert(name, data, options = {}) {
  const codec = new Codec(name, options);
  const bytes = concatBytes([codec.update(toBytes(data)), codec.finish()]);
  if (bytes.length > (options.maxOutputLength ?? Infinity)) {
    throw require('../internal/errors.js').codedError(
      'ERR_BUFFER_TOO_LARGE',
      'The output is larger than maxOutputLength',
      RangeError,
    );
  }
  return asBuffer(bytes);
}

/** @param {string} name */
function streamClass(name) {
  /** @typedef {(error?: Error | null, output?: Uint8Array) => void} Done */
  /** @param {() => Uint8Array} step @param {Done} done */
  const run = (step, done) =>
    whenSettled(later(step), (bytes) => done(null, bytes.length > 0 ? asBuffer(bytes) : undefined), done);

  return class extends require('./stream.js').Transform {
    #codec;
    bytesWritten = 0;

    /** @param {Options} [options] */
    constructor(options) {
      super();
      this.#codec = new Codec(name, options);
    }

    /**
     * An empty chunk asks for a flush.
     * @param {Uint8Array} chunk
     * @param {string} _encoding
     * @param {Done} done
     */
    _transform(chunk, _encoding, done) {
      this.bytesWritten += chunk.length;
      run(() => this.#codec.update(chunk, chunk.length === 0), done);
    }

    /** @param {Done} done */
    _flush(done) {
      run(() => this.#codec.finish(), done);
    }

    /** @param {any[]} args a kind, a callback, or both */
    flush(...args) {
      this.write(
        Buffer.alloc(0),
        args.find((each) => typeof each === 'function'),
      );
    }

    /** @param {() => void} [callback] */
    close(callback) {
      if (callback) this.once('close', callback);
      this.destroy();
    }
  };
}

/** @type {Record<string, any>} */
const zlib = {
  ...constants,
  constants,
  crc32: (/** @type {unknown} */ data) => native.checksum('crc32', toBytes(data)),
};

for (const name of Object.keys(CODECS)) {
  const verb = name[0].toLowerCase() + name.slice(1);
  zlib[name] = lazyProxy(() => streamClass(name));
  zlib[`create${name}`] = (/** @type {Options} */ options) => new zlib[name](options);
  zlib[`${verb}Sync`] = convert.bind(null, name);
  zlib[verb] = (/** @type {unknown} */ data, /** @type {any[]} */ ...rest) => {
    const callback = rest.pop();
    whenSettled(
      later(() => convert(name, data, rest[0])),
      (result) => callback(null, result),
      callback,
    );
  };
}

module.exports = zlib;
