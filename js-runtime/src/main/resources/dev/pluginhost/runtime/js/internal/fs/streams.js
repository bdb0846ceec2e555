// Plain functions rather than classes, because graceful-fs applies them to objects of its own.
const { fs } = require('./callbacks.js');
const { Readable, Writable, finished } = require('../../node/stream.js');
const { asBuffer } = require('../as-buffer.js');
const { checkInteger, checkType } = require('../validate.js');
const { codedError, invalidType, outOfRange } = require('../errors.js');
const { inherits } = require('../../node/util.js');
const { nextTick, whenSettled } = require('../loop.js');
const { optionsOf, pathText } = require('./calls.js');

/** @typedef {(error?: Error | null, count?: number) => void} Done */

/** The functions with which a stream works: node:fs, a script's own, or those of a FileHandle. */
const IO = Symbol('io');

/** @param {any} handle @param {any} stream */
function ioOfHandle(handle, stream) {
  const release = handle.constructor.use(handle);
  handle.once('close', () => stream.close());
  stream.once('finish', () => stream.autoClose || release()).once('end', () => stream.autoClose || release());
  /** @param {string} method @param {string} [result] */
  const adapt =
    (method, result = '') =>
    (/** @type {unknown} */ _fd, /** @type {any[]} */ ...args) => {
      const done = args.pop();
      if (method === 'close') release();
      whenSettled(handle[method](...args), (value) => done(null, value?.[result]), done);
    };
  return {
    read: adapt('read', 'bytesRead'),
    write: adapt('write', 'bytesWritten'),
    fsync: adapt('sync'),
    close: adapt('close'),
  };
}

/**
 * Gives a stream its file, and returns the options for its base class.
 * @param {any} stream
 * @param {any} path
 * @param {Record<string, any>} options
 * @param {'read' | 'write'} transfer
 */
function attachFile(stream, path, options, transfer) {
  const {
    fd = null,
    flags = transfer[0],
    mode = 0o666,
    autoClose = true,
    start,
    emitClose,
    signal,
    highWaterMark,
  } = options;
  if (fd === null) Object.assign(stream, { path: path?.href ? pathText(path) : path, flags, mode });
  if (fd === null) pathText(path);
  else if (typeof fd !== 'number' && !fd.constructor?.use)
    throw invalidType('options.fd', 'number or an instance of FileHandle', fd);
  else if (typeof fd !== 'number' && options.fs)
    throw codedError('ERR_METHOD_NOT_IMPLEMENTED', 'The FileHandle with fs method is not implemented');
  const io = options.fs ?? fs;
  const needed = [fd === null && 'open', !(transfer === 'write' && io.writev) && transfer, autoClose && 'close'];
  for (const name of [...needed, transfer === 'write' && io.writev && 'writev'])
    if (name) checkType(io[name], `options.fs.${name}`, 'function');
  if (start !== undefined) checkInteger(start, 'start', 0);
  Object.assign(stream, { fd: fd?.fd ?? fd, start, pos: start, [IO]: io });
  return { autoDestroy: autoClose, emitClose, signal, highWaterMark };
}

/** What both kinds of stream do alike. @type {ThisType<any> & Record<string, any>} */
const shared = {
  get pending() {
    return this.fd === null;
  },

  get autoClose() {
    return (this._readableState ?? this._writableState)?.autoDestroy;
  },

  set autoClose(value) {
    (this._readableState ?? this._writableState).autoDestroy = value;
  },

  /** Does nothing. A subclass that replaces it opens the file itself, and emits `open` or `error`. */
  open() {},

  /** @param {Done} done */
  _construct(done) {
    if (this.fd !== null) return done();
    if (this.open !== shared.open) return openBySubclass(this, done);
    this[IO].open(this.path, this.flags, this.mode, (/** @type {Error} */ error, /** @type {number} */ fd) => {
      if (!error) this.fd = fd;
      done(error);
      if (error) return;
      // The base class takes two ticks to start on its queue, which a write in between would overtake.
      this.cork?.();
      nextTick(nextTick, () => this.uncork?.());
      this.emit('open', fd);
      this.emit('ready');
    });
  },

  /** @param {Error | null} error @param {Done} done */
  _destroy(error, done) {
    const { fd, [IO]: io } = this;
    if (fd === null) return done(error);
    /** @param {Error | null} [syncError] */
    const close = (syncError) => {
      io.close(fd, (/** @type {Error | null} */ closeError) => done(error ?? syncError ?? closeError));
      this.fd = null;
    };
    return this.flush ? io.fsync(fd, close) : close();
  },
};

/** @param {any} stream @param {Done} done */
function openBySubclass(stream, done) {
  const { emit } = stream;
  stream.emit = (/** @type {string} */ name, /** @type {any[]} */ ...args) => {
    if (name === 'open' || name === 'error') {
      stream.emit = emit;
      done(name === 'error' ? args[0] : null);
    }
    return name === 'error' || emit.call(stream, name, ...args);
  };
  stream.open();
}

/** @this {any} @param {unknown} path @param {unknown} [given] @returns {any} */
function ReadStream(path, given) {
  if (!(this instanceof ReadStream)) return Reflect.construct(ReadStream, [path, given]);
  const options = optionsOf(given);
  const base = attachFile(this, path, options, 'read');
  const { start = 0, end = Infinity, encoding, fd } = options;
  if (end !== Infinity && checkInteger(end, 'end', 0) < start)
    throw outOfRange('start', `<= "end" (here: ${end})`, start);
  Object.assign(this, { end, bytesRead: 0 });
  Readable.call(/** @type {any} */ (this), { ...base, encoding, highWaterMark: base.highWaterMark ?? 64 * 1024 });
  if (fd?.constructor.use) Reflect.set(this, IO, ioOfHandle(fd, this));
}

/** @this {any} @param {unknown} path @param {unknown} [given] @returns {any} */
function WriteStream(path, given) {
  if (!(this instanceof WriteStream)) return Reflect.construct(WriteStream, [path, given]);
  const options = optionsOf(given);
  const base = attachFile(this, path, options, 'write');
  Object.assign(this, { bytesWritten: 0, flush: checkType(options.flush ?? false, 'options.flush', 'boolean') });
  if (options.fd?.constructor.use || !Reflect.get(this, IO).writev) Object.assign(this, { _writev: null });
  Writable.call(/** @type {any} */ (this), { ...base, defaultEncoding: options.encoding ?? 'utf8' });
  if (options.fd?.constructor.use) Reflect.set(this, IO, ioOfHandle(options.fd, this));
}

/** @param {any} stream @param {Done} done @returns {Done} */
function afterWrite(stream, done) {
  return (error, count = 0) => {
    stream.bytesWritten += count;
    if (stream.pos !== undefined) stream.pos += count;
    done(error);
  };
}

/** @type {ThisType<any> & Record<string, any>} */
const reading = {
  /** @param {number} size */
  _read(size) {
    const length = Math.min(size, this.end + 1 - (this.pos ?? this.bytesRead));
    if (length <= 0) return void this.push(null);
    const chunk = asBuffer(new Uint8Array(length));
    this[IO].read(this.fd, chunk, 0, length, this.pos, (/** @type {Error} */ error, count = 0) => {
      if (error) return void (this.autoClose ? this.destroy(error) : this.emit('error', error));
      this.bytesRead += count;
      if (this.pos !== undefined) this.pos += count;
      // A short chunk is copied, so that it does not keep the whole buffer alive.
      this.push(count === 0 ? null : count === length ? chunk : asBuffer(new Uint8Array(chunk.subarray(0, count))));
    });
  },

  /** @param {() => void} [callback] */
  close(callback) {
    if (callback) finished(this, callback);
    this.destroy();
  },
};

/** @type {ThisType<any> & Record<string, any>} */
const writing = {
  /** @param {Uint8Array} chunk @param {string} _encoding @param {Done} done */
  _write(chunk, _encoding, done) {
    if (this[IO].write) this[IO].write(this.fd, chunk, 0, chunk.length, this.pos, afterWrite(this, done));
    else this._writev([{ chunk }], done);
  },

  /** @param {{chunk: Uint8Array}[]} queued @param {Done} done */
  _writev(queued, done) {
    this[IO].writev(
      this.fd,
      queued.map(({ chunk }) => chunk),
      this.pos,
      afterWrite(this, done),
    );
  },

  /** @param {() => void} [callback] */
  close(callback) {
    if (callback && this.closed) nextTick(callback);
    else if (callback) this.once('close', callback);
    if (!this.autoClose) this.once('finish', () => this.destroy());
    this.end();
  },

  destroySoon: Writable.prototype.end,
};

inherits(ReadStream, Readable);
inherits(WriteStream, Writable);
Object.assign(Object.defineProperties(ReadStream.prototype, Object.getOwnPropertyDescriptors(shared)), reading);
Object.assign(Object.defineProperties(WriteStream.prototype, Object.getOwnPropertyDescriptors(shared)), writing);

// Not arrows, since scripts also call them with `new`.
/** @param {unknown} path @param {unknown} [options] */
function createReadStream(path, options) {
  return ReadStream(path, options);
}

/** @param {unknown} path @param {unknown} [options] */
function createWriteStream(path, options) {
  return WriteStream(path, options);
}

module.exports = {
  ReadStream,
  WriteStream,
  FileReadStream: ReadStream,
  FileWriteStream: WriteStream,
  createReadStream,
  createWriteStream,
};
