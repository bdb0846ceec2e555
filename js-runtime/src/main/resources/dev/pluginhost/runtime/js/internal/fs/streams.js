// Plain functions rather than classes, because graceful-fs applies them to objects of its own.
const { fs } = require('./callbacks.js');
const { Readable, Writable } = require('../../node/stream.js');
const { asBuffer } = require('../as-buffer.js');
const { inherits } = require('../../node/util.js');
const { optionsOf } = require('./calls.js');

/** @typedef {(error?: Error | null) => void} Done */

/**
 * Gives a stream its file, and returns the stream options that open and close it.
 * @param {any} stream
 * @param {unknown} path
 * @param {Record<string, any>} options
 * @param {string} defaultFlags
 */
function attachFile(stream, path, options, defaultFlags) {
  const { fd: given = null, flags = defaultFlags, mode, autoClose = true, emitClose, signal } = options;
  Object.assign(stream, { path, flags, mode, fd: given?.fd ?? given, pending: given === null });

  /** @param {Done} done */
  function open(done) {
    fs.open(path, flags, mode, (/** @type {Error} */ error, /** @type {number} */ fd) => {
      if (!error) Object.assign(stream, { fd, pending: false });
      done(error);
      if (error) return;
      stream.emit('open', fd);
      stream.emit('ready');
    });
  }

  /** @param {Error | null} error @param {Done} done */
  function destroy(error, done) {
    const finish = (/** @type {any} */ closeError) => done(error ?? closeError);
    if (given?.close) given.close().then(finish, finish);
    else if (stream.fd === null) finish(null);
    else fs.close(stream.fd, finish);
  }

  return { autoDestroy: autoClose, emitClose, signal, construct: given === null ? open : undefined, destroy };
}

/** @this {any} @param {unknown} path @param {unknown} [given] */
function ReadStream(path, given) {
  const options = optionsOf(given);
  const { start, end = Infinity, encoding, highWaterMark = 64 * 1024 } = options;
  this.bytesRead = 0;
  const read = (/** @type {number} */ size) => {
    const offset = (start ?? 0) + this.bytesRead;
    const chunk = new Uint8Array(Math.max(Math.min(size, end + 1 - offset), 0));
    const position = start === undefined ? null : offset;
    fs.read(this.fd, chunk, { position }, (/** @type {Error} */ error, count = 0) => {
      this.bytesRead += count;
      if (error) this.destroy(error);
      else this.push(count === 0 ? null : asBuffer(chunk.subarray(0, count)));
    });
  };
  Readable.call(this, { highWaterMark, encoding, read, ...attachFile(this, path, options, 'r') });
}

/** @this {any} @param {unknown} path @param {unknown} [given] */
function WriteStream(path, given) {
  const options = optionsOf(given);
  const { start, encoding, highWaterMark } = options;
  this.bytesWritten = 0;
  /** @param {Uint8Array} chunk @param {string} _encoding @param {Done} done */
  const write = (chunk, _encoding, done) => {
    const position = start === undefined ? null : start + this.bytesWritten;
    fs.write(this.fd, chunk, { position }, (/** @type {Error} */ error, count = 0) => {
      this.bytesWritten += count;
      done(error);
    });
  };
  Writable.call(this, {
    highWaterMark,
    defaultEncoding: encoding ?? 'utf8',
    write,
    ...attachFile(this, path, options, 'w'),
  });
}

/** @param {'destroy' | 'end'} method */
function closeBy(method) {
  return /** @this {any} */ function close(/** @type {(() => void) | undefined} */ callback) {
    if (callback) this.once('close', callback);
    this[method]();
  };
}

inherits(ReadStream, Readable);
inherits(WriteStream, Writable);
ReadStream.prototype.close = closeBy('destroy');
WriteStream.prototype.close = closeBy('end');

module.exports = {
  ReadStream,
  WriteStream,
  /** @param {unknown} path @param {unknown} [options] */
  createReadStream: (path, options) => new ReadStream(path, options),
  /** @param {unknown} path @param {unknown} [options] */
  createWriteStream: (path, options) => new WriteStream(path, options),
};
