// A function with a callback is its synchronous form, run in a later turn of the event loop.
const sync = require('./operations.js');
const { defer, whenSettled } = require('../loop.js');

const PROMISIFIED = Symbol.for('nodejs.util.promisify.custom');

/**
 * Becomes the module node:fs, so that file streams call what a script has patched there.
 * @type {Record<string, any>}
 */
const fs = {};

/** @param {any[]} args @returns {Function} */
function takeCallback(args) {
  if (typeof args.at(-1) !== 'function') throw require('../errors.js').invalidType('cb', 'function', args.at(-1));
  return args.pop();
}

/**
 * @param {Function} operation
 * @param {boolean} echoesBuffer whether the callback also gets the buffer that was given
 */
function withCallback(operation, echoesBuffer) {
  return (/** @type {unknown[]} */ ...args) => {
    const callback = takeCallback(args);
    defer(() => {
      let result;
      try {
        result = operation(...args);
      } catch (error) {
        callback(error);
        return;
      }
      if (echoesBuffer) callback(null, result, args[1]);
      else if (result === undefined) callback(null);
      else callback(null, result);
    });
  };
}

/** @param {(...args: unknown[]) => Promise<unknown>} operation */
function fromPromise(operation) {
  return (/** @type {unknown[]} */ ...args) => {
    const callback = takeCallback(args);
    whenSettled(
      operation(...args),
      (result) => (result === undefined ? callback(null) : callback(null, result)),
      (error) => callback(error),
    );
  };
}

/**
 * The names under which util.promisify gives these functions' two results.
 * @type {Record<string, string[]>}
 */
const TRANSFERS = {
  read: ['bytesRead', 'buffer'],
  readv: ['bytesRead', 'buffers'],
  write: ['bytesWritten', 'buffer'],
  writev: ['bytesWritten', 'buffers'],
};

for (const [syncName, operation] of Object.entries(sync)) {
  const name = syncName.slice(0, -'Sync'.length);
  fs[name] = withCallback(operation, name in TRANSFERS);
  if (name in TRANSFERS) fs[name][Symbol.for('nodejs.util.promisify.results')] = TRANSFERS[name];
}

const { close } = fs;
fs.close = (/** @type {number} */ fd, callback = () => {}) => close(fd, callback);
fs.realpath.native = fs.realpath;
fs.exists = (/** @type {string} */ file, /** @type {Function} */ callback) =>
  defer(() => callback(sync.existsSync(file)));
fs.exists[PROMISIFIED] = (/** @type {string} */ file) => new Promise((resolve) => fs.exists(file, resolve));

module.exports = { fromPromise, fs };
