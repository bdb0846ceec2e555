// The functions that fs.promises and a FileHandle share.
const sync = require('./sync.js');
const { later } = require('../loop.js');

/** @param {any} options */
function throwIfAborted(options) {
  if (options?.signal?.aborted) throw require('../errors.js').abortError(options.signal);
}

/** @param {any} file a path or a FileHandle @param {unknown} [options] */
const readFile = (file, options) =>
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
    const content = iterable ? await require('../consume.js').bytes(data) : data;
    await later(() => {
      throwIfAborted(options);
      write(file?.fd ?? file, content, options);
    });
  };
}

module.exports = {
  readFile,
  writeFile: writeFunction(sync.writeFileSync),
  appendFile: writeFunction(sync.appendFileSync),
};
