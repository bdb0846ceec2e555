// Node's own streams, as published in the package readable-stream, joined to web streams.
const { lazyExports } = require('../internal/lazy.js');

/** @type {typeof import('node:stream')} */
const Stream = require('library/readable-stream/lib/stream.js');

const adapters = lazyExports(
  () => require('../internal/stream-adapters.js'),
  'readableFromWeb',
  'readableToWeb',
  'writableFromWeb',
  'writableToWeb',
);

Object.assign(Stream.Readable, { fromWeb: adapters.readableFromWeb, toWeb: adapters.readableToWeb });
Object.assign(Stream.Writable, { fromWeb: adapters.writableFromWeb, toWeb: adapters.writableToWeb });
Object.assign(Stream.Duplex, {
  /** @param {ReadableWritablePair} pair */
  fromWeb: ({ readable, writable }) =>
    Stream.Duplex.from(
      /** @type {any} */ ({
        readable: adapters.readableFromWeb(readable),
        writable: adapters.writableFromWeb(writable),
      }),
    ),
  /** @param {unknown} duplex */
  toWeb: (duplex) => ({ readable: adapters.readableToWeb(duplex), writable: adapters.writableToWeb(duplex) }),
});

/** @typedef {{readable: ReadableStream, writable: WritableStream}} ReadableWritablePair */

module.exports = Stream;
