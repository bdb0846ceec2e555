const EventEmitter = require('../../node/events.js');
const contents = require('./contents.js');
const { bufferAndOptions } = require('./callbacks.js');
const { codedError, systemError } = require('../errors.js');
const { later } = require('../loop.js');
const sync = require('./sync.js');
const { checkArguments } = require('./signatures.js');

const WEB_CHUNK_BYTES = 16384;

/** @param {FileHandle} handle @param {string} name @param {unknown[]} args */
async function perform({ fd }, name, args) {
  if (fd === -1) throw systemError('EBADF', name, 'file closed');
  checkArguments(name, [fd, ...args]);
  return await later(() => Reflect.get(sync, `${name}Sync`)(fd, ...args));
}

class FileHandle extends EventEmitter {
  /** @type {Promise<void> | undefined} */
  #closed;
  /** @type {Promise<unknown>[]} */
  #users = [];
  #streaming = false;

  /** @param {number} fd */
  constructor(fd) {
    super();
    this.fd = fd;
  }

  /** Keeps the file open, even after `close`, until the function that this returns is called. @param {FileHandle} handle */
  static use(handle) {
    const { promise, resolve } = Promise.withResolvers();
    handle.#users.push(promise);
    return resolve;
  }

  /** @param {any[]} args a buffer and where to read, or options that may hold the buffer */
  async read(...args) {
    const all = ArrayBuffer.isView(args[0]) ? args : bufferAndOptions(args[0]);
    return { __proto__: null, bytesRead: await perform(this, 'read', all), buffer: all[0] };
  }

  /** @param {string | ArrayBufferView} buffer @param {unknown[]} rest */
  async write(buffer, ...rest) {
    return { __proto__: null, bytesWritten: await perform(this, 'write', [buffer, ...rest]), buffer };
  }

  /** @param {ArrayBufferView[]} buffers @param {number | null} [position] */
  async readv(buffers, position) {
    return { __proto__: null, bytesRead: await perform(this, 'readv', [buffers, position]), buffers };
  }

  /** @param {ArrayBufferView[]} buffers @param {number | null} [position] */
  async writev(buffers, position) {
    return { __proto__: null, bytesWritten: await perform(this, 'writev', [buffers, position]), buffers };
  }

  /** @param {object} [options] */
  createReadStream(options) {
    return require('./streams.js').createReadStream(undefined, { ...options, fd: this });
  }

  /** @param {object} [options] */
  createWriteStream(options) {
    return require('./streams.js').createWriteStream(undefined, { ...options, fd: this });
  }

  /** @param {object} [options] */
  readLines(options) {
    return require('../../node/readline.js').createInterface({ input: this.createReadStream(options) });
  }

  readableWebStream() {
    if (this.#closed || this.#streaming)
      throw codedError('ERR_INVALID_STATE', `The FileHandle is ${this.#closed ? 'closed' : 'locked'}`);
    this.#streaming = true;
    return require('../pull-stream.js').pullStream(async () => {
      const { buffer, bytesRead } = await this.read(new Uint8Array(WEB_CHUNK_BYTES));
      return bytesRead === 0 ? null : buffer.subarray(0, bytesRead);
    });
  }

  close() {
    if (this.#closed) return this.#closed;
    const { fd } = this;
    if (this.#users.length === 0) this.fd = -1;
    // In a later turn, and so after the operations that were started before.
    this.#closed = Promise.all(this.#users).then(() => {
      this.fd = -1;
      return later(() => sync.closeSync(fd));
    });
    this.emit('close');
    return this.#closed;
  }

  [Symbol.asyncDispose]() {
    return this.close();
  }
}

/** @type {Record<string, any>} */
const methods = FileHandle.prototype;
for (const name of ['chmod', 'chown', 'datasync', 'stat', 'sync', 'truncate', 'utimes']) {
  methods[name] = /** @this {FileHandle} */ function (/** @type {unknown[]} */ ...args) {
    return perform(this, `f${name}`, args);
  };
}
for (const [name, operation] of Object.entries(contents)) {
  methods[name] = function (/** @type {unknown[]} */ ...args) {
    return Reflect.apply(operation, undefined, [this, ...args]);
  };
}

/** @param {Parameters<typeof sync.openSync>} args */
function open(...args) {
  return later(() => new FileHandle(sync.openSync(...args)));
}

module.exports = { open };
