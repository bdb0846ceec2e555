/** @type {typeof import('node:stream')} */
const Stream = require('library/readable-stream/lib/stream.js');
const { Duplex, Readable, Writable, promises } = Stream;

/** @typedef {(error?: Error | null) => void} Done */

/** @param {ReadableStream} stream */
function readingOf(stream) {
  const reader = stream.getReader();
  return {
    /** @this {import('node:stream').Readable} */
    read() {
      reader.read().then(
        ({ done, value }) => this.push(done ? null : value),
        (error) => this.destroy(error),
      );
    },
    stop: (/** @type {unknown} */ error) => reader.cancel(error),
  };
}

/** @param {WritableStream} stream */
function writingOf(stream) {
  const writer = stream.getWriter();
  return {
    /** @param {unknown} chunk @param {string} _ @param {Done} done */
    write: (chunk, _, done) => void writer.write(chunk).then(() => done(), done),
    final: (/** @type {Done} */ done) => void writer.close().then(() => done(), done),
    stop: (/** @type {unknown} */ error) => writer.abort(error),
  };
}

/** @param {{stop(error: unknown): Promise<unknown>}[]} sides */
function destroyer(...sides) {
  /** @param {Error | null} error @param {Done} done */
  return (error, done) => void Promise.allSettled(sides.map((side) => side.stop(error))).then(() => done(error));
}

/** @param {ReadableStream} stream @param {object} [options] */
function readableFromWeb(stream, options) {
  const reading = readingOf(stream);
  return new Readable({ ...options, ...reading, destroy: destroyer(reading) });
}

/** @param {{readable: ReadableStream, writable: WritableStream}} pair @param {object} [options] */
function duplexFromWeb({ readable, writable }, options) {
  const [reading, writing] = [readingOf(readable), writingOf(writable)];
  return new Duplex({ allowHalfOpen: false, ...options, ...reading, ...writing, destroy: destroyer(reading, writing) });
}

/** Two streams, of which each reads what is written to the other. @param {object} [options] */
function duplexPair(options) {
  /** The write of each side that waits for the other to read. @type {(Done | undefined)[]} */
  const waiting = [];
  /** @type {import('node:stream').Duplex[]} */
  const sides = [1, 0].map(
    (other, own) =>
      new Duplex({
        ...options,
        read() {
          const done = waiting[other];
          waiting[other] = undefined;
          done?.();
        },
        write(chunk, _, done) {
          if (chunk.length === 0) return process.nextTick(done);
          waiting[own] = done;
          sides[other].push(chunk);
        },
        final: (done) => void sides[other].once('end', done).push(null),
      }),
  );
  return sides;
}

/** @param {import('node:stream').Readable} readable */
function readableToWeb(readable) {
  const chunks = readable[Symbol.asyncIterator]();
  const pull = () => chunks.next().then(({ done, value }) => (done ? null : value));
  return require('./pull-stream.js').pullStream(pull, () => readable.destroy());
}

/** @param {WritableStream} stream @param {object} [options] */
function writableFromWeb(stream, options) {
  const writing = writingOf(stream);
  return new Writable({ ...options, ...writing, destroy: destroyer(writing) });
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

module.exports = { duplexFromWeb, duplexPair, readableFromWeb, readableToWeb, writableFromWeb, writableToWeb };
