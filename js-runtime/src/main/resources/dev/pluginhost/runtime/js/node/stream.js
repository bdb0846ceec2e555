// Node's own streams, as published in the package readable-stream, joined to web streams.
const { lazyExports } = require('../internal/lazy.js');

/** @type {typeof import('node:stream')} */
const Stream = require('library/readable-stream/lib/stream.js');

const adapters = lazyExports(
  () => require('../internal/stream-adapters.js'),
  'duplexFromWeb',
  'duplexPair',
  'readableFromWeb',
  'readableToWeb',
  'writableFromWeb',
  'writableToWeb',
);

Object.assign(Stream.Readable, { fromWeb: adapters.readableFromWeb, toWeb: adapters.readableToWeb });
Object.assign(Stream.Writable, { fromWeb: adapters.writableFromWeb, toWeb: adapters.writableToWeb });
Object.assign(Stream.Duplex, {
  fromWeb: adapters.duplexFromWeb,
  /** @param {unknown} duplex */
  toWeb: (duplex) => ({ readable: adapters.readableToWeb(duplex), writable: adapters.writableToWeb(duplex) }),
});

// What Node has added since the release that the package was cut from.
Object.assign(Stream, { duplexPair: adapters.duplexPair, _isUint8Array: ArrayBuffer.isView });
Object.assign(Stream.Writable.prototype, {
  /** @this {import('node:stream').Writable} */
  async [Symbol.asyncDispose]() {
    const reason = this.writableFinished ? undefined : require('../internal/errors.js').abortError();
    await Stream.promises.finished(this.destroy(reason)).catch((error) => {
      if (error.name !== 'AbortError') throw error;
    });
  },
});

module.exports = Stream;
