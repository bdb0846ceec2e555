/** @type {typeof import('node:stream')} */
const Stream = require('library/readable-stream/lib/stream.js');
const { Readable, Writable, promises } = Stream;

/** @param {ReadableStream} stream @param {object} [options] */
function readableFromWeb(stream, options) {
  const reader = stream.getReader();
  return new Readable({
    ...options,
    read() {
      reader.read().then(
        ({ done, value }) => this.push(done ? null : value),
        (error) => this.destroy(error),
      );
    },
    destroy(error, done) {
      reader.cancel(error).then(
        () => done(error),
        () => done(error),
      );
    },
  });
}

/** @param {import('node:stream').Readable} readable */
function readableToWeb(readable) {
  const chunks = readable[Symbol.asyncIterator]();
  const pull = () => chunks.next().then(({ done, value }) => (done ? null : value));
  return require('./pull-stream.js').pullStream(pull, () => readable.destroy());
}

/** @param {WritableStream} stream @param {object} [options] */
function writableFromWeb(stream, options) {
  const writer = stream.getWriter();
  return new Writable({
    ...options,
    write: (chunk, _, done) => void writer.write(chunk).then(() => done(), done),
    final: (done) => void writer.close().then(() => done(), done),
    destroy: (error, done) =>
      void writer.abort(error).then(
        () => done(error),
        () => done(error),
      ),
  });
}

/** @param {import('node:stream').Writable} writable */
function writableToWeb(writable) {
  const finished = promises.finished(writable, { readable: false });
  return new WritableStream({
    start: (controller) => void finished.catch((error) => controller.error(error)),
    write: (chunk) =>
      new Promise((resolve, reject) => writable.write(chunk, (error) => (error ? reject(error) : resolve()))),
    close: () => writable.end() && finished,
    abort: (reason) => void writable.destroy(reason),
  });
}

module.exports = { readableFromWeb, readableToWeb, writableFromWeb, writableToWeb };
