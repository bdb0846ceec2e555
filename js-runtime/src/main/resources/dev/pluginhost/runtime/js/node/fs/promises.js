const sync = require('../../internal/fs/operations.js');
const { lazyExports } = require('../../internal/lazy.js');
const { later } = require('../../internal/loop.js');

/** @type {Record<string, any>} */
const promises = {
  constants: require('../../internal/fs/constants.js'),
  ...require('../../internal/fs/contents.js'),
  ...lazyExports(() => require('../../internal/fs/trees.js'), 'cp', 'rm'),
  ...lazyExports(() => require('../../internal/fs/glob.js'), 'glob'),
  ...lazyExports(() => require('../../internal/fs/file-handle.js'), 'open'),
};

const PLAIN =
  'access chmod chown copyFile lchown link lstat lutimes mkdir mkdtemp opendir readlink realpath rename rmdir stat statfs symlink truncate unlink utimes';
for (const name of PLAIN.split(' ')) {
  const operation = Reflect.get(sync, `${name}Sync`);
  promises[name] = (/** @type {unknown[]} */ ...args) => later(() => operation(...args));
}

/** @param {string} directory @param {any} [options] */
promises.readdir = (directory, options) =>
  options?.recursive
    ? require('../../internal/fs/trees.js').descendants(directory, options.withFileTypes)
    : later(() => sync.readdirSync(directory, options));

/** @param {string} file @param {{signal?: AbortSignal}} [options] */
promises.watch = async function* watch(file, options = {}) {
  const watcher = require('../../internal/fs/watch.js').watch(file, options);
  try {
    for await (const [eventType, filename] of require('../events.js').on(watcher, 'change', options))
      yield { eventType, filename };
  } finally {
    watcher.close();
  }
};

module.exports = promises;
