// The functions that fs.promises and a FileHandle share.
const sync = require('./sync.js');
const { checkArguments } = require('./signatures.js');
const { later } = require('../loop.js');
const { optionsOf, throwIfAborted } = require('./calls.js');

/** @param {any} file a path or a FileHandle */
function targetOf(file) {
  if (file?.fd === -1) throw require('../errors.js').systemError('EBADF', 'fstat', 'file closed');
  return file?.fd ?? file;
}

/** Runs in a later turn, unless the signal is aborted by then. @template T @param {Record<string, any>} options @param {() => T} action */
function unlessAborted(options, action) {
  return later(() => {
    throwIfAborted(options);
    return action();
  });
}

/** @param {any} file a path or a FileHandle @param {unknown} [options] */
async function readFile(file, options) {
  const target = targetOf(file);
  checkArguments('readFile', [target, options]);
  return await unlessAborted(optionsOf(options), () => sync.readFileSync(target, options));
}

/** Writes each chunk as it comes. @param {any} target @param {AsyncIterable<unknown>} chunks @param {Record<string, any>} options */
async function writeChunks(target, chunks, options) {
  const fd =
    typeof target === 'number'
      ? target
      : await unlessAborted(options, () => sync.openSync(target, options.flag, options.mode));
  try {
    for await (const chunk of chunks) {
      throwIfAborted(options);
      sync.writeFileSync(fd, chunk, options);
    }
    if (options.flush) sync.fsyncSync(fd);
  } finally {
    if (fd !== target) sync.closeSync(fd);
  }
}

/** @param {string} defaultFlag */
function writeFunction(defaultFlag) {
  /**
   * @param {any} file a path or a FileHandle
   * @param {any} data may be an iterable or a stream
   * @param {unknown} [given]
   */
  return async (file, data, given) => {
    const target = targetOf(file);
    const iterable =
      typeof data === 'object' &&
      !ArrayBuffer.isView(data) &&
      (data?.[Symbol.asyncIterator] ?? data?.[Symbol.iterator]);
    checkArguments('writeFile', [target, iterable ? '' : data, given]);
    const options = { ...optionsOf(given), flag: optionsOf(given).flag || defaultFlag };
    await (iterable
      ? writeChunks(target, data, options)
      : unlessAborted(options, () => sync.writeFileSync(target, data, options)));
  };
}

module.exports = { readFile, writeFile: writeFunction('w'), appendFile: writeFunction('a') };
