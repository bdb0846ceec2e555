const EventEmitter = require('../node/events.js');
const { nextTick } = require('./loop.js');

/** A writable that never buffers, so printing does not have to load node:stream. */
class Output extends EventEmitter {
  writable = true;
  isTTY = false;
  /** @type {import('../node/string_decoder.js').StringDecoder | undefined} */
  #decoder;

  /** @param {number} fd */
  constructor(fd) {
    super();
    this.fd = fd;
  }

  /** @param {string | Uint8Array} chunk @param {unknown[]} rest an encoding, a callback, or both */
  write(chunk, ...rest) {
    const text =
      typeof chunk === 'string'
        ? chunk
        : (this.#decoder ??= new (require('../node/string_decoder.js').StringDecoder)()).write(chunk);
    binding('realm').write(this.fd, text);
    const callback = rest.at(-1);
    if (typeof callback === 'function') nextTick(callback);
    return true;
  }

  /**
   * As in Node, the stream stays open.
   * @param {unknown} [chunk]
   */
  end(chunk) {
    if (typeof chunk === 'string' || chunk instanceof Uint8Array) this.write(chunk);
    return this;
  }

  cork() {}

  uncork() {}
}

/** @param {number} fd */
function createOutput(fd) {
  return new Output(fd);
}

/** Nobody types at a realm: its input is empty. */
function createInput() {
  return Object.assign(require('../node/stream.js').Readable.from([], { objectMode: false }), { fd: 0, isTTY: false });
}

module.exports = { createInput, createOutput };
