// Finds the paths that a glob pattern matches.
const fs = require('./sync.js');
const path = require('../../node/path.js');
const { PAUSE } = require('../steps.js');
const { alternativesOf, segmentSource } = require('../glob.js');

/**
 * @typedef {object} Search
 * @property {string} [cwd]
 * @property {boolean} [absolute]
 * @property {boolean} [onlyFiles]
 * @property {boolean} [followSymlinks]
 * @property {(path: string, recursing: boolean) => boolean} [skips] leaves out a path and all beneath it
 */

/** @typedef {import('../glob.js').Syntax & Search} ScanOptions */

/** @param {string} directory @returns {import('./stats.js').Dirent[]} */
function entriesOf(directory) {
  try {
    return fs.readdirSync(directory, { withFileTypes: true });
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'EACCES', 'ELOOP'].includes(error.code)) return [];
    throw error;
  }
}

/**
 * Reads only the directories that the pattern can reach.
 * @param {string} pattern
 * @param {ScanOptions} options
 * @returns {import('../steps.js').Steps<string>}
 */
function* scan(pattern, options) {
  const { cwd = '.', dot, node, absolute, onlyFiles = true, followSymlinks, skips } = options;
  const root = path.resolve(cwd);
  fs.accessSync(root);
  const matchers = new Map();

  /**
   * @param {string} prefix
   * @param {string[]} segments
   * @param {string[]} ancestors real paths, to notice a cycle of links
   * @param {boolean} recursing whether a `**` has been passed
   * @returns {import('../steps.js').Steps<string>}
   */
  function* walk(prefix, [segment, ...rest], ancestors, recursing) {
    yield PAUSE;
    const directory = path.resolve(root, prefix);
    const admits = (/** @type {string} */ name) => !skips?.(prefix + name, recursing || segment === '**');
    const isFolderItself = segment === '' && rest.length === 0;
    if (segment === undefined || isFolderItself) {
      const stats = (node && !isFolderItself ? fs.lstatSync : fs.statSync)(directory, { throwIfNoEntry: false });
      if (stats && (prefix || node) && (stats.isDirectory() ? !onlyFiles : !isFolderItself)) yield prefix.slice(0, -1);
    } else if (segment === '**') {
      const real = followSymlinks && fs.existsSync(directory) ? fs.realpathSync(directory) : directory;
      if (ancestors.includes(real)) return;
      if (node && rest.length === 0) yield* walk(prefix, [''], [], true);
      yield* walk(prefix, rest.length > 0 ? rest : ['*'], [], true);
      for (const entry of entriesOf(directory)) {
        const descends = entry.isDirectory() || (followSymlinks && entry.isSymbolicLink());
        if (descends && (dot || entry.name[0] !== '.') && admits(entry.name))
          yield* walk(`${prefix}${entry.name}/`, [segment, ...rest], [...ancestors, real], true);
      }
    } else if (/[*?[\\(]/.test(segment)) {
      if (!matchers.has(segment)) matchers.set(segment, new RegExp(`^${segmentSource(segment, options)}$`, 'u'));
      for (const { name } of entriesOf(directory))
        if (matchers.get(segment).test(name) && admits(name)) yield* walk(`${prefix}${name}/`, rest, [], recursing);
    } else if (/^\.{0,2}$/.test(segment) || admits(segment)) {
      yield* walk(`${prefix}${segment}/`, rest, [], recursing);
    }
  }

  const seen = new Set();
  for (const alternative of alternativesOf(pattern, options)) {
    for (const found of walk('', alternative.split('/'), [], false)) {
      if (found === PAUSE) yield PAUSE;
      else if (!seen.has(found)) yield absolute ? path.resolve(root, found) : found.replaceAll('/', path.sep);
      seen.add(found);
    }
  }
}

module.exports = { scan };
