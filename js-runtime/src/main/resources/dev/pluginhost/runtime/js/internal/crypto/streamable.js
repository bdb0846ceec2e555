const STREAM_METHODS =
  'on once emit prependListener removeListener off listenerCount write end read pipe unpipe pause setEncoding resume destroy';

/**
 * Hashes and ciphers are Transform streams in Node. Few scripts use them so, and loading node:stream
 * is slow, so an instance becomes a stream when one of a stream's methods is first called.
 * @template {object} T
 * @param {new (...args: any[]) => T} Type
 * @param {(self: T, chunk: Uint8Array) => unknown} update
 * @param {(self: T) => unknown} finish
 */
function makeStreamable(Type, update, finish) {
  /** @param {() => unknown} step @param {(error?: Error | null, output?: unknown) => void} done */
  function run(step, done) {
    let output;
    try {
      output = step();
    } catch (error) {
      done(error);
      return;
    }
    done(null, output || undefined);
  }

  /** @param {any} self */
  function becomeStream(self) {
    const { Transform } = require('../../node/stream.js');
    for (const name of Object.getOwnPropertyNames(Type.prototype)) {
      if (!STREAM_METHODS.split(' ').includes(name)) self[name] = Type.prototype[name];
    }
    Object.setPrototypeOf(self, Transform.prototype);
    Transform.call(self, {
      transform: (chunk, _, done) => run(() => update(self, chunk), done),
      flush: (done) => run(() => finish(self), done),
    });
    return self;
  }

  for (const name of STREAM_METHODS.split(' ')) {
    Type.prototype[name] = function (/** @type {unknown[]} */ ...args) {
      return becomeStream(this)[name](...args);
    };
  }
}

module.exports = { makeStreamable };
