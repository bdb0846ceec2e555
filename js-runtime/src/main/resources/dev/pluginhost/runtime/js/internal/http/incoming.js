const { Readable } = require('../../node/stream.js');
const { pairsOf } = require('./syntax.js');

/** A server's request, or a client's response. */
class IncomingMessage extends Readable {
  complete = false;
  aborted = false;
  httpVersion = '1.1';
  url = '';
  /** @type {string | null} */
  method = null;
  /** @type {Record<string, any>} */
  headers = {};
  trailers = {};
  /** @type {(value?: unknown) => void} */
  #wanted = () => {};

  /** @param {any} socket @param {string[]} [rawHeaders] */
  constructor(socket, rawHeaders = []) {
    super();
    this.socket = socket;
    this.connection = socket;
    this.rawHeaders = rawHeaders;
    for (const [rawName, value] of pairsOf(rawHeaders)) {
      const name = rawName.toLowerCase();
      const earlier = Object.hasOwn(this.headers, name) ? this.headers[name] : undefined;
      if (name === 'set-cookie') this.headers[name] = [...(earlier ?? []), value];
      else this.headers[name] = earlier === undefined ? value : `${earlier}${name === 'cookie' ? ';' : ','} ${value}`;
    }
  }

  get httpVersionMajor() {
    return Number(this.httpVersion[0]);
  }

  get httpVersionMinor() {
    return Number(this.httpVersion[2]);
  }

  /**
   * Pushes the body, no faster than it is read. Never rejects.
   * @param {AsyncIterable<Buffer> | Buffer[]} body
   */
  async _receive(body) {
    try {
      for await (const chunk of body) {
        const wanted = new Promise((resolve) => (this.#wanted = resolve));
        if (!this.push(chunk) && !this.destroyed) await wanted;
        if (this.destroyed) return;
      }
      this.complete = true;
      this.push(null);
    } catch (error) {
      this.destroy(error);
    }
  }

  _read() {
    this.#wanted();
  }

  /**
   * As in Node, an error that nobody listens for is dropped.
   * @param {Error | null} error
   * @param {(error: Error | null) => void} done
   */
  _destroy(error, done) {
    this.#wanted();
    if (!this.complete) {
      this.aborted = true;
      this.emit('aborted');
      this.socket?.destroy();
    }
    done(this.listenerCount('error') > 0 ? error : null);
  }

  /** @param {number} millis @param {() => void} [callback] */
  setTimeout(millis, callback) {
    this.socket.setTimeout(millis, callback);
    return this;
  }
}

module.exports = { IncomingMessage };
