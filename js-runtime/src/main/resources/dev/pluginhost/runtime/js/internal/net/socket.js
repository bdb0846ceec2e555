const { Duplex } = require('../../node/stream.js');
const { asBuffer } = require('../as-buffer.js');
const { codedError, systemError } = require('../errors.js');
const { Hold, whenSettled } = require('../loop.js');
const { addressError, nativeAddress, parseArguments } = require('./address.js');

/** @typedef {(error?: Error | null) => void} Done */

class Socket extends Duplex {
  connecting = false;
  bytesRead = 0;
  bytesWritten = 0;
  #hold = new Hold();
  /** @type {NativeSocket | undefined} */
  #handle;
  /** @type {NativeSocket | undefined} */
  #connected;
  /** @type {SocketEnd | null} */
  #local = null;
  /** @type {NodeJS.Timeout | undefined} */
  #idleTimer;

  /** @param {{allowHalfOpen?: boolean, signal?: AbortSignal, accepted?: NativeSocket}} [options] */
  constructor({ allowHalfOpen = false, signal, accepted } = {}) {
    super({ allowHalfOpen, signal, emitClose: false });
    if (accepted) this.#open((this.#handle = accepted));
  }

  get pending() {
    return !this.#connected;
  }

  get readyState() {
    if (this.connecting) return 'opening';
    if (this.readable) return this.writable ? 'open' : 'readOnly';
    return this.writable ? 'writeOnly' : 'closed';
  }

  /** @param {unknown[]} args */
  connect(...args) {
    const { options, callback } = parseArguments(args);
    const address = { host: options.host || 'localhost', port: options.port, path: options.path };
    const target = nativeAddress(address);
    const handle = (this.#handle = binding('sockets').open());
    if (callback) this.once('connect', callback);
    if (options.timeout) this.setTimeout(options.timeout);
    this.connecting = true;
    this.#hold.setActive(true);
    whenSettled(
      handle.connect(...target).then(() => this._handshake(handle)),
      () => this.destroyed || this.#open(handle).#announce(),
      (error) => this.destroy(addressError(error, 'connect', address)),
    );
    return this;
  }

  /**
   * What must happen between connecting and the first byte.
   * @protected
   * @param {NativeSocket} _handle
   */
  async _handshake(_handle) {}

  /** @param {NativeSocket} handle */
  #open(handle) {
    const remote = handle.remote();
    this.#local = handle.local();
    Object.assign(this, { remoteAddress: remote?.address, remotePort: remote?.port, remoteFamily: remote?.family });
    Object.assign(this, { localAddress: this.#local?.address, localPort: this.#local?.port, connecting: false });
    this.#connected = handle;
    this.#hold.setActive(true);
    // Reading from the start is how the other side's closing is noticed.
    this.read(0);
    return this;
  }

  #announce() {
    this.emit('connect');
    this.emit('ready');
  }

  /**
   * @template T
   * @param {string} syscall
   * @param {(handle: NativeSocket) => Promise<T>} operation
   * @param {(result: T) => void} succeeded
   * @param {Done} failed
   */
  #perform(syscall, operation, succeeded, failed) {
    if (!this.#connected) {
      if (this.connecting || syscall === 'read')
        this.once('connect', () => this.#perform(syscall, operation, succeeded, failed));
      else failed(codedError('ERR_SOCKET_CLOSED', 'Socket is closed'));
      return;
    }
    whenSettled(
      operation(this.#connected),
      (result) => {
        this.#idleTimer?.refresh();
        succeeded(result);
      },
      (error) => failed(systemError(error.code, syscall, `${syscall} ${error.code}`)),
    );
  }

  _read() {
    const deliver = (/** @type {Uint8Array | null} */ chunk) => {
      this.bytesRead += chunk?.length ?? 0;
      this.push(chunk && asBuffer(chunk));
      if (chunk === null) this.read(0);
    };
    this.#perform(
      'read',
      (handle) => handle.read(),
      deliver,
      (error) => this.destroy(error ?? undefined),
    );
  }

  /** @param {{chunk: Uint8Array}[]} chunks @param {Done} done */
  _writev(chunks, done) {
    const bytes = chunks.length === 1 ? chunks[0].chunk : Buffer.concat(chunks.map(({ chunk }) => chunk));
    this.bytesWritten += bytes.length;
    this.#perform(
      'write',
      (handle) => handle.write(bytes),
      () => done(),
      done,
    );
  }

  /**
   * The other side may have closed first, which is no error.
   * @param {Done} done
   */
  _final(done) {
    this.#perform(
      'shutdown',
      (handle) => handle.shutdown(),
      () => done(),
      () => done(),
    );
  }

  /** @param {Error | null} error @param {Done} done */
  _destroy(error, done) {
    this.connecting = false;
    clearTimeout(this.#idleTimer);
    this.#handle?.close();
    this.#hold.setActive(false);
    done(error);
    setImmediate(() => this.emit('close', Boolean(error)));
  }

  destroySoon() {
    this.end(() => this.destroy());
  }

  address() {
    return this.#local ?? {};
  }

  /** @param {number} millis @param {() => void} [callback] */
  setTimeout(millis, callback) {
    clearTimeout(this.#idleTimer);
    this.timeout = millis;
    this.#idleTimer =
      millis > 0 && !this.destroyed ? setTimeout(() => this.emit('timeout'), millis).unref() : undefined;
    if (callback) this.once('timeout', callback);
    return this;
  }

  /** Tuning that has no effect here. */
  setNoDelay() {
    return this;
  }

  setKeepAlive() {
    return this;
  }

  ref() {
    this.#hold.setReferenced(true);
    return this;
  }

  unref() {
    this.#hold.setReferenced(false);
    return this;
  }
}

/** @param {unknown[]} args */
function connect(...args) {
  return new Socket(parseArguments(args).options).connect(...args);
}

module.exports = { Socket, connect };
