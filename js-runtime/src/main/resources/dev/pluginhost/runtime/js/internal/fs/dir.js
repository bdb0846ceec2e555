const fs = require('./sync.js');
const { checkInteger, checkType } = require('../validate.js');
const { codedError, missingArguments } = require('../errors.js');
const { later, whenSettled } = require('../loop.js');
const { optionsOf, pathText } = require('./calls.js');

/** @typedef {import('./stats.js').Dirent} Dirent */
/** @typedef {(error: Error | null, entry?: any) => void} Callback */

/** A folder's entries, which are all listed when it is opened. */
class Dir {
  /** @type {Iterator<Dirent> | undefined} */
  #entries;
  #pending = 0;

  /** @param {Dirent[]} entries @param {string} path */
  constructor(entries, path) {
    if (!entries) throw missingArguments('handle');
    this.#entries = entries.values();
    this.path = path;
  }

  #open() {
    if (!this.#entries) throw codedError('ERR_DIR_CLOSED', 'Directory handle was closed');
    return this.#entries;
  }

  #read() {
    return this.#open().next().value ?? null;
  }

  #close() {
    this.#open();
    this.#entries = undefined;
  }

  #refuseIfBusy() {
    if (this.#pending > 0)
      throw codedError(
        'ERR_DIR_CONCURRENT_OPERATION',
        'Cannot do synchronous work on directory handle with concurrent asynchronous operations',
      );
  }

  /** @param {() => unknown} action @param {Callback} [callback] */
  #later(action, callback) {
    if (callback !== undefined) checkType(callback, 'callback', 'function');
    this.#pending++;
    const outcome = later(() => {
      this.#pending--;
      return action();
    });
    return callback ? whenSettled(outcome, (value) => callback(null, value), callback) : outcome;
  }

  /** @returns {Dirent | null} */
  readSync() {
    this.#refuseIfBusy();
    return this.#read();
  }

  closeSync() {
    this.#refuseIfBusy();
    this.#close();
  }

  /** @param {Callback} [callback] */
  read(callback) {
    return this.#later(() => this.#read(), callback);
  }

  /** @param {Callback} [callback] */
  close(callback) {
    return this.#later(() => this.#close(), callback);
  }

  async *[Symbol.asyncIterator]() {
    try {
      for (let entry = this.#read(); entry !== null; entry = this.#read()) yield entry;
    } finally {
      this.#entries = undefined;
    }
  }
}

/** @param {import('./calls.js').PathLike} directory @param {unknown} [options] */
function opendirSync(directory, options) {
  const { recursive, encoding, bufferSize = 32 } = optionsOf(options);
  checkInteger(bufferSize, 'options.bufferSize', 1, 2 ** 32 - 1);
  const entries = recursive
    ? require('./trees.js').descendantsSync(directory, true)
    : fs.readdirSync(directory, { withFileTypes: true, encoding });
  return new Dir(entries, pathText(directory));
}

module.exports = { Dir, opendirSync };
