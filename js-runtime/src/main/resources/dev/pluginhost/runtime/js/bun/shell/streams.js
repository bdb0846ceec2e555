// What the commands of a script read from and write to.
const path = require('../../node/path.js');
const { SYSTEM_ERRORS, codedError } = require('../../internal/errors.js');
const { asBuffer } = require('../../internal/as-buffer.js');
const { concatBytes, toBytes } = require('../../internal/encoding.js');

/**
 * A program is given a stream's file itself, or nothing if that is null. Any other stream is piped.
 * @typedef {{read(): Promise<Uint8Array | null>, file?: string | null}} Source
 * @typedef {{write(bytes: Uint8Array): unknown, file?: string | null}} Sink
 * @typedef {{stdin: Source, stdout: Sink, stderr: Sink}} Streams
 */

const CHUNK_BYTES = 64 * 1024;
const fs = () => require('../../internal/fs/sync.js');

/** @type {Source & Sink} */
const NOTHING = { read: async () => null, write() {}, file: null };

/** A write waits for its read, so a fast writer fills no memory. */
class Pipe {
  /** @type {{bytes: Uint8Array, resolve: (value?: unknown) => void, reject: (error: Error) => void}[]} */
  #writes = [];
  /** @type {((bytes: Uint8Array | null) => void)[]} */
  #reads = [];
  #closed = false;

  /** @param {Uint8Array} bytes */
  write(bytes) {
    const { promise, resolve, reject } = Promise.withResolvers();
    this.#writes.push({ bytes, resolve, reject });
    this.#pair();
    return promise;
  }

  /** @returns {Promise<Uint8Array | null>} */
  read() {
    const { promise, resolve } = Promise.withResolvers();
    this.#reads.push(resolve);
    this.#pair();
    return promise;
  }

  /** Either end may close it. */
  close() {
    this.#closed = true;
    this.#pair();
  }

  #pair() {
    while (this.#writes.length > 0 && this.#reads.length > 0) {
      const [write] = this.#writes.splice(0, 1);
      this.#reads.shift()?.(write.bytes);
      write.resolve();
    }
    if (!this.#closed) return;
    for (const read of this.#reads.splice(0)) read(null);
    for (const write of this.#writes.splice(0)) write.reject(codedError('EPIPE', 'Broken pipe'));
  }
}

class Collector {
  /** @type {Uint8Array[]} */
  #chunks = [];
  #echo;

  /** @param {Sink} [echo] */
  constructor(echo) {
    this.#echo = echo;
  }

  /** @param {Uint8Array} bytes */
  write(bytes) {
    this.#chunks.push(bytes);
    this.#echo?.write(bytes);
  }

  buffer() {
    return asBuffer(concatBytes(this.#chunks));
  }
}

/** @param {string} name */
function isNothing(name) {
  return name === '/dev/null' || (path.sep === '\\' && name.toUpperCase() === 'NUL');
}

/** Holds no descriptor between reads, so nobody has to close it. @param {string} name @param {string} cwd @returns {Source} */
function fromFile(name, cwd) {
  if (isNothing(name)) return NOTHING;
  const file = path.resolve(cwd, name);
  fs().accessSync(file);
  let position = 0;
  function readChunk() {
    const chunk = new Uint8Array(CHUNK_BYTES);
    const fd = fs().openSync(file, 'r');
    try {
      const count = fs().readSync(fd, chunk, 0, chunk.length, position);
      position += count;
      return count === 0 ? null : chunk.subarray(0, count);
    } finally {
      fs().closeSync(fd);
    }
  }
  return { file, read: () => require('../../internal/loop.js').later(readChunk) };
}

/** @param {string} name @param {string} cwd @param {boolean} append @returns {Sink} */
function toFile(name, cwd, append) {
  if (isNothing(name)) return NOTHING;
  const file = path.resolve(cwd, name);
  fs().writeFileSync(file, '', { flag: append ? 'a' : 'w' });
  return { file, write: (bytes) => fs().appendFileSync(file, bytes) };
}

/** @param {any} content bytes, a blob or a response @returns {Source} */
function fromContent(content) {
  const chunks = (async function* () {
    if (content.body) yield* content.body;
    else yield toBytes(content.arrayBuffer ? await content.arrayBuffer() : content);
  })();
  return { read: async () => (await chunks.next()).value ?? null };
}

/** What does not fit is dropped, as in Bun. @param {any} buffer @returns {Sink} */
function toBuffer(buffer) {
  if (buffer.arrayBuffer) throw new TypeError('The output of a shell command cannot go to a blob or a response');
  let free = new Uint8Array(buffer.buffer ?? buffer, buffer.byteOffset, buffer.byteLength);
  return {
    write(bytes) {
      free.set(bytes.subarray(0, free.length));
      free = free.subarray(bytes.length);
    },
  };
}

/** @param {Source} source @param {Sink} sink */
async function copy(source, sink) {
  for (let chunk; (chunk = await source.read());) await sink.write(chunk);
}

/** @param {Sink} sink @param {string} text */
async function print(sink, text) {
  if (text) await sink.write(toBytes(text));
}

/** @param {{code: string, message: string}} error */
function reasonOf({ code, message }) {
  const reason = SYSTEM_ERRORS[code]?.[1] ?? message;
  return reason[0].toUpperCase() + reason.slice(1);
}

module.exports = { Collector, NOTHING, Pipe, copy, fromContent, fromFile, print, reasonOf, toBuffer, toFile };
