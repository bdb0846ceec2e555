const state = require('../internal/state.js');

/** @typedef {{root?: string, dir?: string, base?: string, name?: string, ext?: string}} Parts */

/**
 * @typedef {object} Root the start of a path, which `..` cannot leave
 * @property {number} length
 * @property {string} device a drive or a UNC share, on Windows
 * @property {boolean} absolute
 */

/** @param {string} path @returns {Root} */
function posixRoot(path) {
  const absolute = path[0] === '/';
  return { length: Number(absolute), device: '', absolute };
}

/** @param {string} path @returns {Root} */
function windowsRoot(path) {
  const share = /^[\\/]{2}([^\\/]+)[\\/]+([^\\/]+)[\\/]?/.exec(path);
  if (share) return { length: share[0].length, device: `\\\\${share[1]}\\${share[2]}`, absolute: true };
  const [all, drive = '', slash] = /** @type {string[]} */ (/^([a-z]:)?([\\/])?/i.exec(path));
  return { length: all.length, device: drive, absolute: slash !== undefined };
}

/** @param {unknown} path */
function check(path, name = 'path') {
  if (typeof path !== 'string') throw require('../internal/errors.js').invalidType(name, 'string', path);
  return path;
}

/** @param {string} base */
function extensionOf(base) {
  const dot = base.lastIndexOf('.');
  return dot <= 0 || base === '..' ? '' : base.slice(dot);
}

/**
 * The two flavours differ only in their roots, their separators and whether case matters.
 * @param {boolean} windows
 */
function createFlavour(windows) {
  const sep = windows ? '\\' : '/';
  const rootOf = windows ? windowsRoot : posixRoot;
  const isSeparator = (/** @type {string | undefined} */ char) => char === '/' || char === sep;
  const fold = (/** @type {string} */ text) => (windows ? text.toLowerCase() : text);

  /**
   * Splits a path without its root, and settles `.` and `..`.
   * @param {string} tail
   * @param {boolean} absolute
   */
  function segmentsOf(tail, absolute) {
    const given = (windows ? tail.replaceAll('\\', '/') : tail).split('/');
    const kept = [];
    for (let i = 0; i < given.length; i++) {
      const segment = given[i];
      if (segment === '' || segment === '.') continue;
      if (segment !== '..') kept.push(segment);
      else if (kept.length > 0 && kept.at(-1) !== '..') kept.pop();
      else if (!absolute) kept.push(segment);
    }
    return kept;
  }

  /** @param {string} path */
  function normalize(path) {
    const { length, device, absolute } = rootOf(check(path));
    let tail = segmentsOf(path.slice(length), absolute).join(sep);
    if (tail === '' && !absolute) tail = '.';
    if (tail !== '' && isSeparator(path.at(-1))) tail += sep;
    // What was relative must not come out looking like a drive, or like a device's name.
    if (windows && length === 0 && (/^[a-z]:/i.test(tail) || /:([\\/]|$)/.test(path))) return `.${sep}${tail}`;
    return device + (absolute ? sep : '') + tail;
  }

  /** @param {string[]} paths */
  function resolve(...paths) {
    let device = '';
    let tail = '';
    let absolute = false;
    for (let i = paths.length - 1; i >= -1 && !(absolute && (device || !windows)); i--) {
      const path = i >= 0 ? check(paths[i], `paths[${i}]`) : workingDirectory();
      const root = rootOf(path);
      if (path === '' || (device && root.device && fold(device) !== fold(root.device))) continue;
      device ||= root.device;
      if (!absolute) tail = `${path.slice(root.length)}/${tail}`;
      absolute ||= root.absolute;
    }
    return device + sep + segmentsOf(tail, true).join(sep);
  }

  function workingDirectory() {
    return state.windows && !windows ? state.directory.slice(2).replaceAll('\\', '/') : state.directory;
  }

  /** @param {string[]} paths */
  function join(...paths) {
    let joined = '';
    for (let i = 0; i < paths.length; i++) {
      if (check(paths[i]) !== '') joined += joined === '' || isSeparator(joined.at(-1)) ? paths[i] : sep + paths[i];
    }
    // Only the first part can start a UNC path.
    const share = windows && /^[\\/]{2}[^\\/]/.test(paths.find(Boolean) ?? '');
    return normalize(windows && !share ? joined.replace(/^[\\/]+/, sep) : joined);
  }

  /** @param {string} from @param {string} to */
  function relative(from, to) {
    const [source, target] = [resolve(check(from, 'from')), resolve(check(to, 'to'))];
    const [up, down] = [segmentsOf(source, true), segmentsOf(target, true)];
    let shared = 0;
    while (shared < up.length && shared < down.length && fold(up[shared]) === fold(down[shared])) shared++;
    if (windows && shared === 0 && up.length > 0) return target;
    return [...up.slice(shared).fill('..'), ...down.slice(shared)].join(sep);
  }

  /** @param {string} path */
  function parse(path) {
    const { length } = rootOf(check(path));
    let end = path.length;
    while (end > length && isSeparator(path[end - 1])) end--;
    const slash = end === 0 ? -1 : Math.max(path.lastIndexOf('/', end - 1), path.lastIndexOf(sep, end - 1));
    const base = path.slice(Math.max(slash + 1, length), end);
    const ext = extensionOf(base);
    const dir = path.slice(0, Math.max(slash, length));
    return { root: path.slice(0, length), dir, base, ext, name: base.slice(0, base.length - ext.length) };
  }

  /** @param {string} path */
  function dirname(path) {
    const { dir } = parse(path);
    // POSIX lets two leading slashes mean something of their own.
    return !windows && dir === '/' && path[1] === '/' && path.length > 2 && path[2] !== '/' ? '//' : dir || '.';
  }

  /** @param {string} path @param {string} pattern @returns {boolean} */
  function matchesGlob(path, pattern) {
    const [text, glob] = [check(path), check(pattern, 'pattern')].map((each) => each.replaceAll(sep, '/'));
    return require('../internal/glob.js').matcher(glob, { node: true })(text);
  }

  /** @param {Parts} parts */
  function format(parts) {
    const {
      root = '',
      dir,
      base,
      name = '',
      ext = '',
    } = require('../internal/validate.js').checkObject(parts, 'pathObject');
    const file = base || name + (ext && ext[0] !== '.' ? '.' : '') + ext;
    return !dir || dir === root ? root + file : dir + sep + file;
  }

  /** @param {string} path @param {string} [suffix] */
  function basename(path, suffix) {
    if (suffix !== undefined) check(suffix, 'suffix');
    const { base } = parse(path);
    if (suffix === path) return '';
    return suffix && base !== suffix && base.endsWith(suffix) ? base.slice(0, -suffix.length) : base;
  }

  /** @param {string} path */
  function toNamespacedPath(path) {
    if (!windows || typeof path !== 'string' || path === '') return path;
    const resolved = resolve(path);
    if (/^\\\\[?.]\\/.test(resolved)) return resolved;
    return resolved.startsWith('\\\\') ? `\\\\?\\UNC${resolved.slice(1)}` : `\\\\?\\${resolved}`;
  }

  return {
    sep,
    delimiter: windows ? ';' : ':',
    basename,
    dirname,
    extname: (/** @type {string} */ path) => parse(path).ext,
    format,
    isAbsolute: (/** @type {string} */ path) => rootOf(check(path)).absolute,
    join,
    matchesGlob,
    normalize,
    parse,
    relative,
    resolve,
    toNamespacedPath,
  };
}

const flavours = { posix: createFlavour(false), win32: createFlavour(true) };
const posix = Object.assign(flavours.posix, flavours);
const win32 = Object.assign(flavours.win32, flavours);

module.exports = state.windows ? win32 : posix;
