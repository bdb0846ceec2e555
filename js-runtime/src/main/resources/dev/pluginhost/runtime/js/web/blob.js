const { concatBytes, decode, toBytes } = require('../internal/encoding.js');

/** Gives a blob's bytes, which the caller must not change. A file's are read each time. */
const CONTENT = Symbol('content');

/** @param {any} part @returns {Uint8Array} */
function bytesOf(part) {
  if (part instanceof Blob) return part[CONTENT]();
  return toBytes(part instanceof ArrayBuffer || ArrayBuffer.isView(part) ? part : String(part));
}

class Blob {
  #bytes;

  /** @param {Iterable<unknown>} [parts] @param {{type?: string}} [options] */
  constructor(parts = [], options = {}) {
    this.#bytes = concatBytes(Array.from(parts, bytesOf));
    this.type = String(options.type ?? '').toLowerCase();
  }

  /** @returns {Uint8Array} */
  [CONTENT]() {
    return this.#bytes;
  }

  get size() {
    return this.#bytes.length;
  }

  get [Symbol.toStringTag]() {
    return 'Blob';
  }

  /** @param {number} [start] @param {number} [end] @param {string} [type] */
  slice(start, end, type) {
    return new Blob([this[CONTENT]().subarray(start, end)], { type });
  }

  async bytes() {
    return new Uint8Array(this[CONTENT]());
  }

  async arrayBuffer() {
    return (await this.bytes()).buffer;
  }

  async text() {
    const text = decode(this[CONTENT]());
    return text[0] === '\ufeff' ? text.slice(1) : text;
  }

  /** An addition of Bun's. */
  async json() {
    return JSON.parse(await this.text());
  }

  stream() {
    return require('../internal/pull-stream.js').streamOf(() => new Uint8Array(this[CONTENT]()));
  }
}

class File extends Blob {
  /** @param {Iterable<unknown>} parts @param {string} name @param {{type?: string, lastModified?: number}} [options] */
  constructor(parts, name, options = {}) {
    super(parts, options);
    this.name = String(name);
    this.lastModified = options.lastModified ?? Date.now();
  }

  get [Symbol.toStringTag]() {
    return 'File';
  }
}

module.exports = { Blob, CONTENT, File, bytesOf };
