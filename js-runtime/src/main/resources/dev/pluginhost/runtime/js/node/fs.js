// An asynchronous operation is its synchronous form, run in a later turn of the event loop.
const constants = require('../internal/fs/constants.js');
const sync = require('../internal/fs/sync.js');
const { Dirent, Stats } = require('../internal/fs/stats.js');
const { lazyExports } = require('../internal/lazy.js');
const { defer, whenSettled } = require('../internal/loop.js');

const PROMISIFIED = Symbol.for('nodejs.util.promisify.custom');

/** @type {Record<string, any>} */
const fs = {
  ...sync,
  constants,
  Dirent,
  Stats,
  F_OK: constants.F_OK,
  R_OK: constants.R_OK,
  W_OK: constants.W_OK,
  X_OK: constants.X_OK,
  promises: require('./fs/promises.js'),
  ...lazyExports(() => require('../internal/fs/trees.js'), 'Dir'),
  ...lazyExports(() => require('../internal/fs/watch.js'), 'watch', 'watchFile', 'unwatchFile'),
  ...lazyExports(
    () => require('../internal/fs/streams.js'),
    'ReadStream',
    'WriteStream',
    'createReadStream',
    'createWriteStream',
  ),
  /** @param {string} file @param {{type?: string}} [options] */
  openAsBlob: async (file, options) => new Blob([sync.readFileSync(file)], options),
};

/** @param {any[]} args @returns {Function} */
function takeCallback(args) {
  if (typeof args.at(-1) !== 'function')
    throw require('../internal/errors.js').invalidType('cb', 'function', args.at(-1));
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

// What walks a whole tree takes many turns.
for (const name of ['cp', 'readdir', 'rm']) fs[name] = fromPromise((...args) => fs.promises[name](...args));
fs.glob = fromPromise((...args) => Array.fromAsync(fs.promises.glob(...args)));

module.exports = fs;
