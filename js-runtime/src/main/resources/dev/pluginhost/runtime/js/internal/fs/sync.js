// The synchronous functions of node:fs that act on one file or folder.
const path = require('../../node/path.js');
const {
  absolute,
  asFileError,
  encodedName,
  isUtf8,
  optionsOf,
  orStandardStream,
  parseMode,
  parseTime,
  pathText,
  withPath,
  withPaths,
} = require('./calls.js');
const { COPYFILE_EXCL } = require('./constants.js');
const { operations: descriptors, parseFlags, pathOf } = require('./descriptors.js');
const { Dirent, Stats } = require('./stats.js');

/** @typedef {import('./calls.js').PathLike} PathLike */

const files = binding('files');
const encoding = () => require('../encoding.js');
const buffers = () => require('../as-buffer.js');

/** @param {PathLike} file */
function existsSync(file) {
  try {
    return files.exists(absolute(pathText(file)));
  } catch {
    return false;
  }
}

/** @param {string} syscall @param {boolean} follow */
function statFunction(syscall, follow) {
  /** @param {PathLike} file @param {{bigint?: boolean, throwIfNoEntry?: boolean}} [options] */
  return (file, options) => {
    try {
      return new Stats(
        withPath(syscall, file, (target) => files.stat(target, follow)),
        options?.bigint,
      );
    } catch (error) {
      if (options?.throwIfNoEntry === false && (error.code === 'ENOENT' || error.code === 'ENOTDIR')) return undefined;
      throw error;
    }
  };
}

/** @param {number} fd */
function readToEnd(fd) {
  const chunks = [];
  for (;;) {
    const chunk = new Uint8Array(64 * 1024);
    const count = descriptors.readSync(fd, chunk);
    if (count === 0) return encoding().concatBytes(chunks);
    chunks.push(chunk.subarray(0, count));
  }
}

/** @param {PathLike | number} given @param {unknown} [options] @returns {any} */
function readFileSync(given, options) {
  const file = orStandardStream(given);
  const { encoding: name, flag } = optionsOf(options);
  if (typeof file === 'number') return buffers().bufferOrText(readToEnd(file), name);
  if (flag && flag !== 'r') descriptors.closeSync(descriptors.openSync(file, flag));
  try {
    if (name === 'utf8' || name === 'utf-8') return withPath('open', file, (target) => files.readText(target));
    return buffers().bufferOrText(
      withPath('open', file, (target) => files.readBytes(target)),
      name,
    );
  } catch (error) {
    if (error.code === 'ERR_FS_FILE_TOO_LARGE')
      throw require('../errors.js').codedError(error.code, error.message, RangeError);
    throw error.code === 'EISDIR' ? asFileError(error, 'read') : error;
  }
}

/** @param {PathLike | number} given @param {unknown} data @param {unknown} [options] */
function writeFileSync(given, data, options) {
  const file = orStandardStream(given);
  const { encoding: name, flag, mode, flush } = optionsOf(options);
  if (typeof file === 'number') {
    descriptors.writeSync(file, encoding().toBytes(data, name));
    return;
  }
  const content = typeof data === 'string' && isUtf8(name) ? data : encoding().toBytes(data, name);
  withPath('open', file, (target) => {
    const opened = files.open(target, parseFlags(flag || 'w'), parseMode(mode ?? 0o666));
    try {
      if (typeof content === 'string') opened.writeText(content);
      else opened.write(content, -1);
      if (flush) opened.sync();
    } finally {
      opened.close();
    }
  });
}

/** @param {PathLike | number} file @param {unknown} data @param {unknown} [options] */
function appendFileSync(file, data, options) {
  const given = optionsOf(options);
  writeFileSync(file, data, { ...given, flag: given.flag || 'a' });
}

/** @param {string} target @param {number} mode @returns {string | undefined} the first directory that it made */
function makeDirectories(target, mode) {
  if (files.exists(target) && new Stats(files.stat(target, true)).isDirectory()) return undefined;
  const parent = path.dirname(target);
  const first = parent === target || files.exists(parent) ? undefined : makeDirectories(parent, mode);
  try {
    files.mkdir(target, mode);
  } catch (error) {
    // Another process may have been quicker.
    if (error.code !== 'EEXIST' || !new Stats(files.stat(target, true)).isDirectory()) throw error;
  }
  return first ?? target;
}

/** @param {PathLike} directory @param {any} [options] */
function mkdirSync(directory, options) {
  const { recursive = false, mode = 0o777 } = typeof options === 'object' ? (options ?? {}) : { mode: options };
  return withPath('mkdir', directory, (target) => {
    if (recursive) return makeDirectories(target, parseMode(mode));
    files.mkdir(target, parseMode(mode));
    return undefined;
  });
}

/** @param {PathLike} prefix @param {unknown} [options] @returns {string} */
function mkdtempSync(prefix, options) {
  const directory = pathText(prefix) + binding('crypto').uuid().slice(0, 6);
  withPath('mkdtemp', directory, (target) => files.mkdir(target, 0o700));
  return encodedName(directory, options);
}

/** @param {PathLike} directory @param {unknown} [options] @returns {any[]} */
function readdirSync(directory, options) {
  const { withFileTypes, encoding: name } = optionsOf(options);
  return withPath('scandir', directory, (target) => {
    const names = files.list(target).split('/').slice(0, -1);
    const shown = isUtf8(name) ? names : names.map((each) => encodedName(each, name));
    return withFileTypes
      ? files.kinds(target, names).map((kind, i) => new Dirent(shown[i], kind, pathText(directory)))
      : shown;
  });
}

/** @param {PathLike} file @param {unknown} [options] @returns {string} */
function realpathSync(file, options) {
  return encodedName(
    withPath('realpath', file || '.', (target) => files.realpath(target)),
    options,
  );
}

/** @param {PathLike | number} file @param {number} [length] */
function truncateSync(file, length) {
  if (typeof file === 'number') {
    const advice =
      'Using fs.truncate with a file descriptor is deprecated. Please use fs.ftruncate with a file descriptor instead.';
    require('../deprecations.js').warnOnce(advice, 'DEP0081');
    descriptors.ftruncateSync(file, length);
    return;
  }
  const fd = descriptors.openSync(file, 'r+');
  try {
    descriptors.ftruncateSync(fd, length);
  } finally {
    descriptors.closeSync(fd);
  }
}

/** @param {PathLike} file @param {string | number} mode */
function chmodSync(file, mode) {
  withPath('chmod', file, (target) => files.chmod(target, parseMode(mode)));
}

/** @param {boolean} follow */
function chownFunction(follow) {
  /** @param {PathLike} file @param {number} uid @param {number} gid */
  return (file, uid, gid) => void withPath('chown', file, (target) => files.chown(target, uid, gid, follow));
}

/** @param {boolean} follow */
function utimesFunction(follow) {
  const millis = (/** @type {unknown} */ time) => parseTime(time) * 1000;
  /** @param {PathLike} file @param {unknown} accessed @param {unknown} modified */
  return (file, accessed, modified) =>
    void withPath('utime', file, (target) => files.utimes(target, millis(accessed), millis(modified), follow));
}

/** @param {PathLike} file @param {{bigint?: boolean}} [options] */
function statfsSync(file, options) {
  const [bsize, ...sizes] = withPath('statfs', file, (target) => files.space(target));
  const [blocks, bfree, bavail] = sizes.map((bytes) => Math.floor(bytes / bsize));
  const space = { type: 0, bsize, blocks, bfree, bavail, files: 0, ffree: 0 };
  return options?.bigint
    ? Object.fromEntries(Object.entries(space).map(([name, count]) => [name, BigInt(count)]))
    : space;
}

/** @param {(file: string, ...rest: any[]) => void} operation */
function byDescriptor(operation) {
  return (/** @type {number} */ fd, /** @type {unknown[]} */ ...rest) => operation(pathOf(fd), ...rest);
}

module.exports = {
  ...descriptors,
  appendFileSync,
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  realpathSync,
  statfsSync,
  truncateSync,
  writeFileSync,
  statSync: statFunction('stat', true),
  lstatSync: statFunction('lstat', false),
  chownSync: chownFunction(true),
  lchownSync: chownFunction(false),
  utimesSync: utimesFunction(true),
  lutimesSync: utimesFunction(false),
  fchmodSync: byDescriptor(chmodSync),
  fchownSync: byDescriptor(chownFunction(true)),
  futimesSync: byDescriptor(utimesFunction(true)),
  /** @param {PathLike} file @param {number} [mode] */
  accessSync: (file, mode) => void withPath('access', file, (target) => files.access(target, mode ?? 0)),
  /** @param {PathLike} directory */
  rmdirSync: (directory) => void withPath('rmdir', directory, (target) => files.rmdir(target)),
  /** @param {PathLike} file */
  unlinkSync: (file) => void withPath('unlink', file, (target) => files.unlink(target)),
  /** @param {PathLike} file @param {unknown} [options] @returns {string} */
  readlinkSync: (file, options) =>
    encodedName(
      withPath('readlink', file, (target) => files.readlink(target)),
      options,
    ),
  /** @param {PathLike} from @param {PathLike} to */
  renameSync: (from, to) => withPaths('rename', from, to, (source, target) => files.rename(source, target)),
  /** @param {PathLike} from @param {PathLike} to */
  linkSync: (from, to) => withPaths('link', from, to, (source, target) => files.link(source, target)),
  /** @param {PathLike} from @param {PathLike} to */
  symlinkSync: (from, to) => withPaths('symlink', from, to, (_, target) => files.symlink(pathText(from), target)),
  /** @param {PathLike} from @param {PathLike} to @param {number} [mode] */
  copyFileSync: (from, to, mode = 0) =>
    withPaths('copyfile', from, to, (source, target) => files.copy(source, target, (mode & COPYFILE_EXCL) !== 0)),
};
