const { Stream } = require('../../node/stream.js');
const { toBytes } = require('../encoding.js');
const { codedError } = require('../errors.js');
const { nextTick } = require('../loop.js');
const { pairsOf, validateHeaderName, validateHeaderValue } = require('./syntax.js');

/**
 * What a server's response and a client's request share: headers, then a body that is framed by its
 * length if that is known when the head is sent, and in chunks otherwise.
 */
class OutgoingMessage extends Stream {
  writable = true;
  headersSent = false;
  writableEnded = false;
  writableFinished = false;
  destroyed = false;
  /** @type {any} */
  socket = null;
  /** @type {Map<string, [string, any]>} */
  #headers = new Map();
  #headWritten = false;
  #chunked = false;
  /**
   * What was written before there was a socket.
   * @type {[Uint8Array, ((error?: Error) => void) | undefined][]}
   */
  #backlog = [];

  get finished() {
    return this.writableEnded;
  }

  get connection() {
    return this.socket;
  }

  /** @param {string} name @param {unknown} value */
  setHeader(name, value) {
    if (this.headersSent)
      throw codedError('ERR_HTTP_HEADERS_SENT', 'Cannot set headers after they are sent to the client');
    validateHeaderName(name);
    validateHeaderValue(name, value);
    this.#headers.set(name.toLowerCase(), [name, value]);
    return this;
  }

  /** @param {string} name @param {unknown} value */
  appendHeader(name, value) {
    return this.setHeader(name, this.hasHeader(name) ? [this.getHeader(name), value].flat() : value);
  }

  /** @param {any} headers an object, a Headers, a list of pairs, or a list of names and values in turn */
  setHeaders(headers) {
    const flatList = Array.isArray(headers) && !Array.isArray(headers[0]);
    const pairs = flatList
      ? pairsOf(headers)
      : headers?.[Symbol.iterator]
        ? [...headers]
        : Object.entries(headers ?? {});
    for (const [name] of pairs) this.removeHeader(name);
    for (const [name, value] of pairs) this.appendHeader(name, value);
    return this;
  }

  /** @param {string} name */
  getHeader(name) {
    return this.#headers.get(name.toLowerCase())?.[1];
  }

  /** @param {string} name */
  hasHeader(name) {
    return this.#headers.has(name.toLowerCase());
  }

  /** @param {string} name */
  removeHeader(name) {
    this.#headers.delete(name.toLowerCase());
  }

  getHeaderNames() {
    return [...this.#headers.keys()];
  }

  getHeaders() {
    return Object.assign(
      Object.create(null),
      Object.fromEntries(this.getHeaderNames().map((name) => [name, this.getHeader(name)])),
    );
  }

  /**
   * For subclasses: the start line, the headers to add, and whether a body may be sent and chunked.
   * @protected
   * @param {number | undefined} _length
   * @returns {{startLine: string, defaults: Record<string, string>, body: boolean, chunks: boolean}}
   */
  _describe(_length) {
    throw codedError('ERR_METHOD_NOT_IMPLEMENTED', 'The _describe() method is not implemented');
  }

  /** @param {number} [length] of the whole body, if it is known */
  #writeHead(length) {
    const { startLine, defaults, body, chunks } = this._describe(length);
    const added = Object.entries(defaults).filter(([name]) => !this.hasHeader(name));
    this.#chunked = /chunked/i.test(this.getHeader('transfer-encoding') ?? '');
    if (body && !this.#chunked && !this.hasHeader('content-length')) {
      if (length !== undefined) added.push(['Content-Length', String(length)]);
      else if ((this.#chunked = chunks)) added.push(['Transfer-Encoding', 'chunked']);
    }
    const lines = [...this.#headers.values(), ...added].flatMap(([name, values]) =>
      [values].flat().map((value) => `${name}: ${value}`),
    );
    this.#headWritten = this.headersSent = true;
    this.#send(toBytes([startLine, ...lines, '\r\n'].join('\r\n'), 'latin1'));
  }

  flushHeaders() {
    if (!this.#headWritten) this.#writeHead();
  }

  /** @protected */
  get _dropsBody() {
    return false;
  }

  /** @param {Uint8Array} bytes @param {(error?: Error) => void} [callback] @returns {boolean} */
  #send(bytes, callback) {
    if (!this.socket) return this.#backlog.push([bytes, callback]) > 0;
    return this.socket.writable && this.socket.write(bytes, callback);
  }

  /** @param {Uint8Array} bytes @param {() => void} [callback] */
  #sendBody(bytes, callback) {
    if (bytes.length === 0 || this._dropsBody) return this.#send(new Uint8Array(0), callback);
    return this.#send(
      this.#chunked ? Buffer.concat([toBytes(`${bytes.length.toString(16)}\r\n`), bytes, toBytes('\r\n')]) : bytes,
      callback,
    );
  }

  /** @param {any} socket */
  _attach(socket) {
    this.socket = socket;
    const forwarded = ['drain', 'timeout'].map((event) => /** @type {const} */ ([event, () => this.emit(event)]));
    for (const [event, listener] of forwarded) socket.on(event, listener);
    this.once('close', () => forwarded.forEach(([event, listener]) => socket.removeListener(event, listener)));
    for (const [bytes, callback] of this.#backlog.splice(0)) this.#send(bytes, callback);
  }

  /** @param {unknown} chunk @param {any[]} rest an encoding, a callback, or both */
  write(chunk, ...rest) {
    const callback = rest.find((each) => typeof each === 'function');
    if (this.writableEnded) {
      const error = codedError('ERR_STREAM_WRITE_AFTER_END', 'write after end');
      nextTick(() => (callback ? callback(error) : this.emit('error', error)));
      return false;
    }
    const bytes = toBytes(
      chunk,
      rest.find((each) => typeof each === 'string'),
    );
    this.flushHeaders();
    return this.#sendBody(bytes, callback);
  }

  /** @param {any[]} args a chunk, an encoding and a callback, each optional */
  end(...args) {
    if (this.writableEnded) return this;
    const callback = args.find((each) => typeof each === 'function');
    const [chunk, encoding] = args.filter((each) => each !== callback);
    const bytes = toBytes(chunk ?? '', encoding);
    if (callback) this.once('finish', callback);
    if (!this.#headWritten) this.#writeHead(bytes.length);
    this.writableEnded = true;
    this.#sendBody(bytes);
    this.#send(toBytes(this.#chunked && !this._dropsBody ? '0\r\n\r\n' : ''), (error) => {
      this.writableFinished = !error;
      if (!error) this.emit('finish');
    });
    return this;
  }

  /** @param {number} millis @param {() => void} [callback] */
  setTimeout(millis, callback) {
    if (callback) this.once('timeout', callback);
    if (this.socket) this.socket.setTimeout(millis);
    else this.once('socket', (socket) => socket.setTimeout(millis));
    return this;
  }

  /** @param {Error} [error] */
  destroy(error) {
    if (!this.destroyed) this.socket?.destroy(error);
    this.destroyed = true;
    return this;
  }

  cork() {
    this.socket?.cork();
  }

  uncork() {
    this.socket?.uncork();
  }
}

module.exports = { OutgoingMessage };
