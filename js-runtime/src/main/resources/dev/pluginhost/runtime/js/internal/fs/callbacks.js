// The functions of node:fs. One with a callback is its synchronous form, run in a later turn of the event loop.
const operations = require('./operations.js');
const { checkArguments } = require('./signatures.js');
const { defer, whenSettled } = require('../loop.js');
const { optionsOf, throwIfAborted } = require('./calls.js');

const PROMISIFIED = Symbol.for('nodejs.util.promisify.custom');

/**
 * Becomes the module node:fs, so that file streams call what a script has patched there.
 * @type {Record<string, any>}
 */
const fs = {};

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

/**
 * Where the options that may hold a signal are.
 * @type {Record<string, number>}
 */
const ABORTABLE = { readFile: 1, writeFile: 2, appendFile: 2 };

/** Checks the arguments, and removes the callback from them. @param {string} name @param {any[]} args @returns {Function} */
function takeCallback(name, args) {
  const index = args.findLastIndex((each) => typeof each === 'function');
  const [callback] = index >= 0 ? args.splice(index) : [];
  if (name === 'read' && args.length <= 2 && !ArrayBuffer.isView(args[1]))
    args.splice(1, 1, ...bufferAndOptions(args[1]));
  checkArguments(name, args);
  if (typeof callback !== 'function') throw require('../errors.js').invalidType('callback', 'function', args.at(-1));
  return callback;
}

/** What a read that is given only options, or nothing, means. @param {any} options */
function bufferAndOptions(options) {
  const { buffer = Buffer.alloc(16384) } = require('../validate.js').checkObject(options ?? {}, 'options');
  return [buffer, options];
}

/** @param {string} name @param {Function} operation */
function withCallback(name, operation) {
  return (/** @type {unknown[]} */ ...args) => {
    const callback = takeCallback(name, args);
    defer(() => {
      let result;
      try {
        if (name in ABORTABLE) throwIfAborted(optionsOf(args[ABORTABLE[name]]));
        result = operation(...args);
      } catch (error) {
        callback(error);
        return;
      }
      if (name in TRANSFERS) callback(null, result, args[1]);
      else if (result === undefined) callback(null);
      else callback(null, result);
    });
  };
}

/** @param {string} name @param {(...args: unknown[]) => Promise<unknown>} operation */
function fromPromise(name, operation) {
  return (/** @type {unknown[]} */ ...args) => {
    const callback = takeCallback(name, args);
    whenSettled(
      operation(...args),
      (result) => (result === undefined ? callback(null) : callback(null, result)),
      (error) => callback(error),
    );
  };
}

for (const [syncName, operation] of Object.entries(operations)) {
  const name = syncName.slice(0, -'Sync'.length);
  fs[syncName] = (/** @type {unknown[]} */ ...args) => {
    checkArguments(name, args);
    return Reflect.apply(operation, undefined, args);
  };
  fs[name] = withCallback(name, operation);
  if (name in TRANSFERS) fs[name][Symbol.for('nodejs.util.promisify.results')] = TRANSFERS[name];
}

const { close } = fs;
fs.close = (/** @type {number} */ fd, callback = () => {}) => close(fd, callback);
fs.realpath.native = fs.realpath;
fs.realpathSync.native = fs.realpathSync;
fs.exists = (/** @type {string} */ file, /** @type {Function} */ callback) => {
  require('../validate.js').checkType(callback, 'cb', 'function');
  defer(() => callback(operations.existsSync(file)));
};
fs.exists[PROMISIFIED] = function exists(/** @type {string} */ file) {
  return new Promise((resolve) => fs.exists(file, resolve));
};

module.exports = { bufferAndOptions, fromPromise, fs };
