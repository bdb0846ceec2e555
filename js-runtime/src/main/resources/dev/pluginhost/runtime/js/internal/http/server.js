const net = require('../net/server.js');

/** Listening loads no streams; the first connection does. */
class Server extends net.Server {
  /** @type {Set<import('../net/socket.js').Socket>} */
  #idle = new Set();

  /** @param {any[]} args options, a request listener, or both */
  constructor(...args) {
    super();
    if (typeof args.at(-1) === 'function') this.on('request', args.at(-1));
    this.on('connection', (socket) => {
      if (this.timeout) socket.setTimeout(this.timeout, () => this.emit('timeout', socket) || socket.destroy());
      require('./connection.js').serve(this, socket, this.#idle);
    });
  }

  /** @param {number} millis @param {() => void} [callback] */
  setTimeout(millis, callback) {
    this.timeout = millis;
    return callback ? this.on('timeout', callback) : this;
  }

  closeIdleConnections() {
    for (const socket of this.#idle) socket.destroy();
  }

  closeAllConnections() {
    for (const socket of this._sockets) socket.destroy();
  }

  /** @param {(error?: Error) => void} [callback] */
  close(callback) {
    this.closeIdleConnections();
    return super.close(callback);
  }
}

module.exports = { Server, createServer: (/** @type {unknown[]} */ ...args) => new Server(...args) };
