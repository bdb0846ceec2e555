const EventEmitter = require('../../node/events.js');
const { codedError } = require('../errors.js');
const { Hold, nextTick, whenSettled } = require('../loop.js');
const { addressError, nativeAddress, parseArguments } = require('./address.js');

class Server extends EventEmitter {
  #hold = new Hold();
  /** @type {NativeServer | undefined} */
  #listener;
  /** @type {SocketEnd | string | null} */
  #address = null;
  #closing = false;
  #allowHalfOpen;
  /** @protected @type {Set<import('./socket.js').Socket>} */
  _sockets = new Set();

  /** @param {any[]} args options, a connection listener, or both */
  constructor(...args) {
    super();
    this.#allowHalfOpen = Boolean(args[0]?.allowHalfOpen);
    if (typeof args.at(-1) === 'function') this.on('connection', args.at(-1));
  }

  get listening() {
    return this.#listener !== undefined;
  }

  /** @param {unknown[]} args */
  listen(...args) {
    if (this.listening)
      throw codedError('ERR_SERVER_ALREADY_LISTEN', 'Listen method has been called more than once without closing.');
    const { options, callback } = parseArguments(args);
    if (callback) this.once('listening', callback);
    try {
      this._bind(options);
      nextTick(() => this.listening && this.emit('listening'));
    } catch (error) {
      if (!error.syscall) throw error;
      nextTick(() => this.emit('error', error));
    }
    options.signal?.addEventListener('abort', () => this.close(), { once: true });
    return this;
  }

  /**
   * Starts listening, or throws.
   * @param {import('./address.js').Address} address
   */
  _bind(address) {
    const target = nativeAddress(address);
    const [, port, path] = target;
    if (path || port) binding('realm').listening(String(path ?? port));
    try {
      this.#listener = binding('sockets').listen(...target);
    } catch (error) {
      throw addressError(error, 'listen', address);
    }
    this.#address = address.path ?? this.#listener.local();
    this.#hold.setActive(true);
    this.#acceptNext(this.#listener);
  }

  /** @param {NativeServer} listener */
  #acceptNext(listener) {
    whenSettled(
      listener.accept(),
      (accepted) => accepted && this.#admit(accepted, listener),
      (error) => this.emit('error', error),
    );
  }

  /** @param {NativeSocket} accepted @param {NativeServer} listener */
  #admit(accepted, listener) {
    if (listener !== this.#listener) {
      accepted.close();
      return;
    }
    this.#acceptNext(listener);
    const socket = new (require('./socket.js').Socket)({ accepted, allowHalfOpen: this.#allowHalfOpen });
    this._sockets.add(socket);
    socket.once('close', () => {
      this._sockets.delete(socket);
      this.#closeIfDrained();
    });
    this.emit('connection', socket);
  }

  #closeIfDrained() {
    if (!this.#closing || this._sockets.size > 0) return;
    this.#closing = false;
    nextTick(() => this.emit('close'));
  }

  address() {
    return this.#address;
  }

  /** @param {(error?: Error) => void} [callback] */
  close(callback) {
    const error = this.listening ? undefined : codedError('ERR_SERVER_NOT_RUNNING', 'Server is not running.');
    if (callback) this.once('close', () => callback(error));
    this.#listener?.close();
    this.#listener = undefined;
    this.#address = null;
    this.#closing = true;
    this.#hold.setActive(false);
    this.#closeIfDrained();
    return this;
  }

  /** @param {(error: null, count: number) => void} callback */
  getConnections(callback) {
    nextTick(callback, null, this._sockets.size);
  }

  ref() {
    this.#hold.setReferenced(true);
    return this;
  }

  unref() {
    this.#hold.setReferenced(false);
    return this;
  }

  [Symbol.asyncDispose]() {
    return new Promise((resolve) => this.close(() => resolve(undefined)));
  }
}

module.exports = { Server, createServer: (/** @type {unknown[]} */ ...args) => new Server(...args) };
