const { matcher } = require('../internal/glob.js');
const { results, resultsInTurns } = require('../internal/steps.js');
const { scan } = require('../internal/fs/scan.js');

/** @typedef {string | import('../internal/fs/scan.js').ScanOptions} Options a directory, or options */

class Glob {
  #pattern;
  /** @type {((path: string) => boolean) | undefined} */
  #matches;

  /** @param {string} pattern */
  constructor(pattern) {
    this.#pattern = pattern;
  }

  /** @param {string} path */
  match(path) {
    return (this.#matches ??= matcher(this.#pattern, { dot: true }))(path);
  }

  /** @param {Options} [options] */
  scanSync(options) {
    return results(this.#steps(options));
  }

  /** @param {Options} [options] */
  scan(options) {
    return resultsInTurns(this.#steps(options));
  }

  /** @param {Options} [options] */
  #steps(options = {}) {
    return scan(this.#pattern, typeof options === 'string' ? { cwd: options } : options);
  }
}

module.exports = { Glob };
