const fs = require('./sync.js');
const contents = require('./contents.js');
const { asBuffer } = require('../as-buffer.js');
const { later } = require('../loop.js');

class FileHandle {
  /** @param {number} fd */
  constructor(fd) {
    this.fd = fd;
  }

  /** @param {any} [buffer] or options that may hold one @param {unknown[]} rest */
  async read(buffer = {}, ...rest) {
    const target = ArrayBuffer.isView(buffer) ? buffer : (buffer.buffer ?? asBuffer(new Uint8Array(16384)));
    const bytesRead = await later(() => fs.readSync(this.fd, target, ...(target === buffer ? rest : [buffer])));
    return { bytesRead, buffer: target };
  }

  /** @param {string | ArrayBufferView} buffer @param {unknown[]} rest */
  async write(buffer, ...rest) {
    return { bytesWritten: await later(() => fs.writeSync(this.fd, buffer, ...rest)), buffer };
  }

  /** @param {ArrayBufferView[]} buffers @param {number} [position] */
  async readv(buffers, position) {
    return { bytesRead: await later(() => fs.readvSync(this.fd, buffers, position)), buffers };
  }

  /** @param {ArrayBufferView[]} buffers @param {number} [position] */
  async writev(buffers, position) {
    return { bytesWritten: await later(() => fs.writevSync(this.fd, buffers, position)), buffers };
  }

  /** @param {object} [options] */
  createReadStream(options) {
    return require('./streams.js').createReadStream('', { ...options, fd: this });
  }

  /** @param {object} [options] */
  createWriteStream(options) {
    return require('./streams.js').createWriteStream('', { ...options, fd: this });
  }

  /** @param {object} [options] */
  readLines(options) {
    return require('../../node/readline.js').createInterface({ input: this.createReadStream(options) });
  }

  close() {
    return later(() => {
      if (this.fd >= 0) fs.closeSync(this.fd);
      this.fd = -1;
    });
  }

  [Symbol.asyncDispose]() {
    return this.close();
  }
}

/** @type {Record<string, any>} */
const methods = FileHandle.prototype;
for (const name of ['chmod', 'chown', 'datasync', 'stat', 'sync', 'truncate', 'utimes']) {
  methods[name] = function (/** @type {unknown[]} */ ...args) {
    return later(() => Reflect.get(fs, `f${name}Sync`)(this.fd, ...args));
  };
}
for (const [name, operation] of Object.entries(contents)) {
  methods[name] = function (/** @type {unknown[]} */ ...args) {
    return Reflect.apply(operation, undefined, [this, ...args]);
  };
}

/** @param {Parameters<typeof fs.openSync>} args */
function open(...args) {
  return later(() => new FileHandle(fs.openSync(...args)));
}

module.exports = { open };
