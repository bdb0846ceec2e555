const sync = require('../../internal/fs/sync.js');
const { lazyExports } = require('../../internal/lazy.js');
const { later } = require('../../internal/loop.js');

/** @type {Record<string, any>} */
const promises = {
  constants: require('../../internal/fs/constants.js'),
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

/** @param {any} options */
function throwIfAborted(options) {
  if (options?.signal?.aborted) throw require('../../internal/errors.js').abortError(options.signal);
}

/** @param {any} file a path or a FileHandle @param {unknown} [options] */
promises.readFile = (file, options) =>
  later(() => {
    throwIfAborted(options);
    return sync.readFileSync(file?.fd ?? file, options);
  });

/** @param {typeof sync.writeFileSync} write */
function writeFunction(write) {
  /**
   * @param {any} file a path or a FileHandle
   * @param {any} data may be an iterable or a stream
   * @param {unknown} [options]
   */
  return async (file, data, options) => {
    const iterable =
      typeof data === 'object' &&
      !ArrayBuffer.isView(data) &&
      (data?.[Symbol.asyncIterator] ?? data?.[Symbol.iterator]);
    const content = iterable ? await require('../stream/consumers.js').buffer(data) : data;
    await later(() => {
      throwIfAborted(options);
      write(file?.fd ?? file, content, options);
    });
  };
}
promises.writeFile = writeFunction(sync.writeFileSync);
promises.appendFile = writeFunction(sync.appendFileSync);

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
