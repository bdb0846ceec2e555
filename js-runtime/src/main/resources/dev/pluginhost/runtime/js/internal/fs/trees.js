// The operations of node:fs on whole directory trees.
const fs = require('./sync.js');
const path = require('../../node/path.js');
const { pathText } = require('./calls.js');
const { codedError } = require('../errors.js');
const { PAUSE, finish, finishInTurns, nextTurn } = require('../steps.js');

/** @typedef {import('./calls.js').PathLike} PathLike */
/** @typedef {import('./stats.js').Dirent} Dirent */

/**
 * Breadth first, and not through links.
 * @param {PathLike} given
 * @param {boolean} withFileTypes
 * @returns {import('../steps.js').Steps<never, any[]>}
 */
function* listSteps(given, withFileTypes) {
  const directory = pathText(given);
  /** @type {Dirent[]} */
  const entries = fs.readdirSync(directory, { withFileTypes: true });
  const names = [];
  for (const entry of entries) {
    const file = path.join(entry.parentPath, entry.name);
    if (!withFileTypes) names.push(path.relative(directory, file));
    if (!entry.isDirectory()) continue;
    yield PAUSE;
    for (const child of fs.readdirSync(file, { withFileTypes: true })) entries.push(child);
  }
  return withFileTypes ? entries : names;
}

/**
 * @param {PathLike} given
 * @param {{force?: boolean, recursive?: boolean}} [options]
 * @returns {import('../steps.js').Steps<never>}
 */
function* removeSteps(given, { force = false, recursive = false } = {}) {
  const target = pathText(given);
  const stats = fs.lstatSync(target, { throwIfNoEntry: !force });
  if (!stats?.isDirectory()) {
    if (stats) fs.unlinkSync(target);
    return;
  }
  if (!recursive)
    throw codedError('ERR_FS_EISDIR', `Path is a directory: rm returned EISDIR (is a directory) ${target}`);
  for (const name of fs.readdirSync(target)) {
    yield PAUSE;
    yield* removeSteps(target + path.sep + name, { force: true, recursive });
  }
  fs.rmdirSync(target);
}

/** @param {PathLike} directory @param {boolean} withFileTypes */
const descendantsSync = (directory, withFileTypes) => finish(listSteps(directory, withFileTypes));

/** @param {PathLike} directory @param {boolean} withFileTypes */
const descendants = (directory, withFileTypes) => finishInTurns(listSteps(directory, withFileTypes));

/** @param {PathLike} target @param {object} [options] */
const rmSync = (target, options) => finish(removeSteps(target, options));

/** @param {PathLike} target @param {object} [options] */
const rm = (target, options) => finishInTurns(removeSteps(target, options));

/**
 * Where a path leads, with the links among its folders resolved. It need not exist.
 * @param {string} file
 * @param {boolean} follow whether a link at its end is resolved too
 * @returns {string}
 */
function locate(file, follow) {
  if (fs.existsSync(file) && (follow || !fs.lstatSync(file)?.isSymbolicLink())) return fs.realpathSync(file);
  const parent = path.dirname(file);
  return parent === file ? file : path.join(locate(parent, true), path.basename(file));
}

/**
 * Copying replaces the target, which must therefore not be the source under another name.
 * @param {string} from
 * @param {string} to
 * @param {boolean} follow
 */
function refuseCopyOntoItself(from, to, follow) {
  if (path.join(locate(to, follow), path.sep).startsWith(path.join(locate(from, follow), path.sep)))
    throw codedError('ERR_FS_CP_EINVAL', `Cannot copy ${from} to itself or into itself: ${to}`);
}

/**
 * Yields each pair of paths before it copies them, and skips them unless it is resumed with true.
 * That lets the filter be synchronous or not.
 * @param {string} from
 * @param {string} to
 * @param {Record<string, any>} options
 * @returns {Generator<[string, string], void, unknown>}
 */
function* copySteps(from, to, options) {
  if (!(yield [from, to])) return;
  const stats = /** @type {import('./stats.js').Stats} */ (
    options.dereference ? fs.statSync(from) : fs.lstatSync(from)
  );
  refuseCopyOntoItself(from, to, options.dereference || stats.isDirectory());
  if (stats.isDirectory()) {
    if (!options.recursive)
      throw codedError('ERR_FS_EISDIR', `Recursive option is required to copy a directory: ${from}`);
    fs.mkdirSync(to, { recursive: true });
    for (const name of fs.readdirSync(from)) yield* copySteps(path.join(from, name), path.join(to, name), options);
    return;
  }
  const existing = fs.lstatSync(to, { throwIfNoEntry: false });
  if (existing) {
    if (options.force === false && options.errorOnExist) throw codedError('ERR_FS_CP_EEXIST', `${to} already exists`);
    if (options.force === false) return;
    // A link does not replace a file, which may be the very one that it leads to.
    if (existing.isSymbolicLink() || !stats.isSymbolicLink()) fs.unlinkSync(to);
  }
  fs.mkdirSync(path.dirname(to), { recursive: true });
  if (stats.isSymbolicLink()) {
    const link = fs.readlinkSync(from);
    fs.symlinkSync(options.verbatimSymlinks ? link : path.resolve(path.dirname(from), link), to);
    return;
  }
  fs.copyFileSync(from, to);
  if (options.preserveTimestamps) fs.utimesSync(to, stats.atime, stats.mtime);
}

/** @param {PathLike} from @param {PathLike} to @param {Record<string, any>} [options] */
function cpSync(from, to, options = {}) {
  const steps = copySteps(pathText(from), pathText(to), options);
  for (let step = steps.next(); !step.done;) {
    const wanted = !options.filter || options.filter(...step.value);
    if (wanted instanceof Promise)
      throw codedError('ERR_INVALID_RETURN_VALUE', 'The filter of cpSync must not be asynchronous', TypeError);
    step = steps.next(wanted);
  }
}

/** @param {PathLike} from @param {PathLike} to @param {Record<string, any>} [options] */
async function cp(from, to, options = {}) {
  const steps = copySteps(pathText(from), pathText(to), options);
  for (let step = steps.next(); !step.done;) {
    await nextTurn();
    step = steps.next(!options.filter || (await options.filter(...step.value)));
  }
}

/** The deprecated form of `rm`, which removes only a folder. @param {PathLike} directory */
function rmdirTree(directory) {
  const advice =
    'In future versions of Node.js, fs.rmdir(path, { recursive: true }) will be removed. Use fs.rm(path, { recursive: true }) instead';
  require('../deprecations.js').warnOnce(advice, 'DEP0147');
  if (fs.lstatSync(directory)?.isDirectory()) rmSync(directory, { recursive: true });
  else fs.rmdirSync(directory);
}

module.exports = { cp, cpSync, descendants, descendantsSync, rm, rmSync, rmdirTree };
