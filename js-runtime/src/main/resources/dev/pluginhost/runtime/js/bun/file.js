const fs = require('../internal/fs/sync.js');
const path = require('../node/path.js');
const { Blob, CONTENT, bytesOf } = require('../web/blob.js');
const { concatBytes } = require('../internal/encoding.js');
const { later } = require('../internal/loop.js');
const { nextTurn } = require('../internal/steps.js');
const { pathText } = require('../internal/fs/calls.js');

const CHUNK_BYTES = 256 * 1024;

/** @type {Record<string, string>} */
const MEDIA_TYPES = {
  '.css': 'text/css;charset=utf-8',
  '.csv': 'text/csv',
  '.html': 'text/html;charset=utf-8',
  '.md': 'text/markdown',
  '.js': 'text/javascript;charset=utf-8',
  '.mjs': 'text/javascript;charset=utf-8',
  '.ts': 'text/javascript;charset=utf-8',
  '.json': 'application/json;charset=utf-8',
  '.txt': 'text/plain;charset=utf-8',
  '.xml': 'application/xml',
  '.gif': 'image/gif',
  '.jpeg': 'image/jpeg',
  '.jpg': 'image/jpeg',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
  '.webp': 'image/webp',
  '.pdf': 'application/pdf',
  '.wasm': 'application/wasm',
  '.zip': 'application/zip',
};

/**
 * Closes the file of a writer or a stream that was dropped before its end, as Bun does.
 * @type {FinalizationRegistry<() => unknown>}
 */
const abandoned = new FinalizationRegistry((close) => close());

/** @param {number} fd @param {boolean} mustClose */
function closer(fd, mustClose) {
  return () => {
    if (mustClose) fs.closeSync(fd);
    mustClose = false;
    return 0;
  };
}

/** A file that is read only when its content is asked for. */
class BunFile extends Blob {
  #source;
  /** The part of the file that a slice stands for. */
  #start = 0;
  #end = Infinity;

  /** @param {string | number} source a path or a descriptor @param {string} [type] */
  constructor(source, type) {
    const name = typeof source === 'string' ? source : undefined;
    super([], { type: type ?? MEDIA_TYPES[path.extname(name ?? '').toLowerCase()] ?? 'application/octet-stream' });
    this.#source = source;
    this.name = name;
  }

  [CONTENT]() {
    const whole = this.#start === 0 && this.#end === Infinity;
    return whole ? fs.readFileSync(this.#source) : concatBytes([...this.#chunks()]);
  }

  *#chunks() {
    const fd = typeof this.#source === 'number' ? this.#source : fs.openSync(this.#source);
    try {
      for (let at = this.#start; at < this.#end;) {
        const chunk = new Uint8Array(Math.min(CHUNK_BYTES, this.#end - at));
        // A pipe has no positions, and can still be read from its start.
        const count = fs.readSync(fd, chunk, { position: this.#start === 0 ? null : at });
        if (count === 0) return;
        at += count;
        yield count === chunk.length ? chunk : chunk.slice(0, count);
      }
    } finally {
      if (fd !== this.#source) fs.closeSync(fd);
    }
  }

  /** @param {any[]} args a start, an end and a type, of which the last may follow any */
  slice(...args) {
    const type = typeof args.at(-1) === 'string' ? args.pop() : this.type;
    const place = (/** @type {number} */ index) =>
      Math.min(this.#end, this.#start + Math.trunc(index < 0 ? Math.max(0, this.size + index) : index));
    const part = new BunFile(this.#source, type);
    part.#start = place(args[0] ?? 0);
    part.#end = place(args[1] ?? Infinity);
    return part;
  }

  async bytes() {
    await nextTurn();
    return super.bytes();
  }

  async text() {
    await nextTurn();
    return super.text();
  }

  stream() {
    const chunks = this.#chunks();
    const read = () => later(() => chunks.next().value ?? null);
    const close = chunks.return.bind(chunks, undefined);
    abandoned.register(read, close);
    return require('../internal/pull-stream.js').pullStream(read, close);
  }

  #stat() {
    return typeof this.#source === 'string' ? fs.statSync(this.#source) : fs.fstatSync(this.#source);
  }

  #statIfPossible() {
    try {
      return this.#stat();
    } catch {
      return undefined;
    }
  }

  get size() {
    return Math.max(0, Math.min(this.#statIfPossible()?.size ?? 0, this.#end) - this.#start);
  }

  get lastModified() {
    return Math.trunc(this.#statIfPossible()?.mtimeMs ?? 0);
  }

  exists() {
    return later(() => this.#statIfPossible()?.isDirectory() === false);
  }

  stat() {
    return later(() => this.#stat());
  }

  delete() {
    return later(() => fs.unlinkSync(this.name ?? ''));
  }

  unlink() {
    return this.delete();
  }

  /** @param {any} data @param {{createPath?: boolean, mode?: number}} [options] */
  async write(data, { createPath = true, mode } = {}) {
    if (data == null) throw require('../internal/errors.js').invalidType('data', 'string, Blob or TypedArray', data);
    const bytes =
      typeof data.bytes === 'function' ? await data.bytes() : bytesOf(Array.isArray(data) ? new Blob(data) : data);
    // Bun writes a small text or buffer at once, so scripts get away with not awaiting it.
    if (createPath && this.name) fs.mkdirSync(path.dirname(this.name), { recursive: true });
    fs.writeFileSync(this.#source, bytes, { mode });
    await nextTurn();
    return bytes.length;
  }

  /** Unbuffered. Like Bun's, it writes from the start of the file without truncating it. */
  writer() {
    const { O_CREAT, O_WRONLY } = require('../internal/fs/constants.js');
    const fd = typeof this.#source === 'number' ? this.#source : fs.openSync(this.#source, O_WRONLY | O_CREAT);
    const end = closer(fd, fd !== this.#source);
    const write = (/** @type {unknown} */ chunk) => fs.writeSync(fd, bytesOf(chunk));
    abandoned.register(write, end);
    return { write, end, close: end, flush: () => 0, start() {}, ref() {}, unref() {} };
  }
}

/** @param {import('../internal/fs/calls.js').PathLike | number} source @param {{type?: string}} [options] */
function file(source, options) {
  return new BunFile(typeof source === 'number' ? source : pathText(source), options?.type);
}

/** @param {any} destination @param {unknown} data @param {object} [options] */
async function write(destination, data, options) {
  return (destination instanceof BunFile ? destination : file(destination)).write(data, options);
}

module.exports = { BunFile, file, write };
