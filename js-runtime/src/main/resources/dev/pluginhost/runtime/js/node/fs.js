const constants = require('../internal/fs/constants.js');
const sync = require('../internal/fs/operations.js');
const { Dirent, Stats } = require('../internal/fs/stats.js');
const { fromPromise, fs } = require('../internal/fs/callbacks.js');
const { parseTime } = require('../internal/fs/calls.js');
const { lazyExports } = require('../internal/lazy.js');

Object.assign(fs, {
  constants,
  Dirent,
  Stats,
  F_OK: constants.F_OK,
  R_OK: constants.R_OK,
  W_OK: constants.W_OK,
  X_OK: constants.X_OK,
  // Node has these only on macOS, so scripts test for them.
  lchmod: undefined,
  lchmodSync: undefined,
  _toUnixTimestamp: parseTime,
  promises: require('./fs/promises.js'),
  ...lazyExports(() => require('../internal/fs/dir.js'), 'Dir'),
  ...lazyExports(() => require('../internal/fs/watch.js'), 'watch', 'watchFile', 'unwatchFile'),
  ...lazyExports(
    () => require('../internal/fs/streams.js'),
    'ReadStream',
    'WriteStream',
    'FileReadStream',
    'FileWriteStream',
    'createReadStream',
    'createWriteStream',
  ),
  /** @param {string} file @param {{type?: string}} [options] */
  openAsBlob: async (file, options) => new Blob([sync.readFileSync(file)], options),
});

// What walks a whole tree takes many turns.
for (const name of ['cp', 'readdir', 'rm']) fs[name] = fromPromise(name, (...args) => fs.promises[name](...args));
fs.glob = fromPromise('glob', (...args) => Array.fromAsync(fs.promises.glob(...args)));

module.exports = fs;
