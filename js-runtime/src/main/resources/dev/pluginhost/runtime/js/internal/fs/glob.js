// fs.glob.
const fs = require('./sync.js');
const path = require('../../node/path.js');
const { Dirent } = require('./stats.js');
const { PAUSE, results, resultsInTurns } = require('../steps.js');
const { matcher } = require('../glob.js');
const { pathText } = require('./calls.js');
const { scan } = require('./scan.js');

/**
 * @typedef {object} Options
 * @property {import('./calls.js').PathLike} [cwd]
 * @property {string[] | ((entry: any) => boolean)} [exclude]
 * @property {boolean} [withFileTypes]
 */

/** @param {string} root @param {string} file */
function entryOf(root, file) {
  const full = path.isAbsolute(file) ? file : path.join(root, file);
  const stats = fs.existsSync(path.dirname(full) + path.sep)
    ? fs.lstatSync(full, { throwIfNoEntry: false })
    : undefined;
  return stats && new Dirent(path.basename(full), stats.mode, path.dirname(full));
}

/** @param {string} root @param {Options} options @returns {(file: string, recursing: boolean) => boolean} */
function exclusion(root, { exclude = [], withFileTypes }) {
  if (typeof exclude !== 'function') {
    // As `a/**` finds `a`, it excludes it too.
    const patterns = exclude.flatMap((pattern) => [pattern, pattern.replace(/\/(\*\*)?$/, '')]);
    const matchers = patterns.map((pattern) => matcher(path.posix.normalize(pattern), { node: true }));
    return (file) =>
      matchers.some((matches) => matches(path.posix.normalize(file)) || matches(path.resolve(root, file)));
  }
  // Beneath a `**`, Node asks with the bare name as well as the path.
  if (!withFileTypes)
    return (file, recursing) => exclude(path.normalize(file)) || (recursing && exclude(path.basename(file)));
  return (file) => {
    const entry = entryOf(root, file);
    return !entry || exclude(entry);
  };
}

/**
 * @param {string | string[]} patterns
 * @param {Options} [options]
 * @returns {import('../steps.js').Steps<unknown>}
 */
function* globSteps(patterns, options = {}) {
  const cwd = pathText(options.cwd ?? '.');
  if (!fs.existsSync(cwd)) return;
  const skips = exclusion(cwd, options);
  const seen = new Set();
  for (const pattern of [patterns].flat()) {
    for (const found of scan(pattern, { cwd, node: true, onlyFiles: false, skips })) {
      const file = found === PAUSE ? undefined : path.normalize(found);
      if (file === undefined || seen.has(file)) yield PAUSE;
      else yield options.withFileTypes ? (entryOf(cwd, file) ?? PAUSE) : file;
      seen.add(file);
    }
  }
}

/** @param {string | string[]} patterns @param {Options} [options] */
const globSync = (patterns, options) => [...results(globSteps(patterns, options))];

/** @param {string | string[]} patterns @param {Options} [options] */
const glob = (patterns, options) => resultsInTurns(globSteps(patterns, options));

module.exports = { glob, globSync };
