// Glob patterns with *, **, ?, [sets] and {alternatives}, and for Node also groups such as @(a|b).
// Paths are separated by slashes.
const fs = require('./fs/sync.js');
const path = require('../node/path.js');
const { PAUSE } = require('./steps.js');

/**
 * @typedef {object} Syntax
 * @property {boolean} [dot] whether a wildcard matches a leading dot
 * @property {boolean} [node] Node's dialect, which has groups and no negation, and where `a/**` finds `a` too
 */

/**
 * @typedef {object} Search
 * @property {string} [cwd]
 * @property {boolean} [absolute]
 * @property {boolean} [onlyFiles]
 * @property {boolean} [followSymlinks]
 * @property {(path: string, recursing: boolean) => boolean} [skips] leaves out a path and all beneath it
 */

/** @typedef {Syntax & Search} ScanOptions */

/** @param {string} pattern @returns {string[]} */
function expandBraces(pattern) {
  const group = /(?<!\\)\{((?:[^{}\\]|\\.)*)\}/.exec(pattern);
  if (!group) return [pattern];
  const [before, after] = [pattern.slice(0, group.index), pattern.slice(group.index + group[0].length)];
  return [...new Set(group[1].split(/(?<!\\),/).flatMap((choice) => expandBraces(before + choice + after)))];
}

/** @param {string} text */
function wildcardsSource(text) {
  return text.replace(/\\(.)|\[([!^]?)(\]?[^\]]*)\]|\*+|[^\w]/gsu, (token, escaped, negated, set) => {
    if (set) return `[${negated ? '^/' : ''}${set.replace(/[[\]]/g, '\\$&')}]`;
    if (token[0] === '*') return '[^/]*';
    if (token === '?') return '[^/]';
    return `\\u{${(escaped ?? token).codePointAt(0).toString(16)}}`;
  });
}

/** Splits a text around its first group. @param {string} text */
function firstGroup(text) {
  const start = text.search(/(?<!\\)[?*+@!]\(/);
  if (start < 0) return undefined;
  const choices = [];
  for (let at = start + 2, from = at, depth = 0; at < text.length; at++) {
    const character = text[at];
    if (depth === 0 && (character === '|' || character === ')')) {
      choices.push(text.slice(from, at));
      from = at + 1;
      if (character === ')')
        return { before: text.slice(0, start), kind: text[start], choices, after: text.slice(from) };
    } else if (character === '\\') at++;
    else if (character === '(') depth++;
    else if (character === ')') depth--;
  }
  return undefined;
}

/** @param {string} text @returns {string} */
function groupsSource(text) {
  const group = firstGroup(text);
  if (!group) return wildcardsSource(text);
  const any = `(?:${group.choices.map(groupsSource).join('|')})`;
  const after = groupsSource(group.after);
  const source = group.kind === '!' ? `(?!${any}${after}(?:/|$))[^/]*` : any + group.kind.replace('@', '');
  return wildcardsSource(group.before) + source + after;
}

/** @param {string} segment @param {Syntax} syntax */
function segmentSource(segment, { dot, node }) {
  const source = node ? groupsSource(segment) : wildcardsSource(segment);
  return dot || /^(\.|[?*+@]\((.*\|)?\.)/.test(segment) ? source : `(?!\\.)${source}`;
}

/** @param {string} pattern @param {Syntax} syntax */
function alternativesOf(pattern, { node }) {
  if (node && /\[:\w+:\]|\{-?\w+\.\.-?\w+(\.\.\d+)?\}/.test(pattern))
    throw require('./unsupported.js').unsupported('A glob pattern with a [:class:] or a {1..9} range');
  return expandBraces(pattern);
}

/** @param {string} pattern @param {Syntax} syntax @returns {(path: string) => boolean} */
function matcher(pattern, syntax) {
  if (pattern[0] === '!' && !syntax.node) {
    const matches = matcher(pattern.slice(1), syntax);
    return (text) => !matches(text);
  }
  const any = segmentSource('*', syntax);
  const sources = alternativesOf(pattern, syntax).map((alternative) =>
    alternative.split('/').map((segment, index, { length }) => {
      const last = index === length - 1;
      if (segment === '**') return `(?:${any}/)*${last ? any : ''}`;
      return segmentSource(segment, syntax) + (last ? '' : '/');
    }),
  );
  const expression = new RegExp(`^(?:${sources.map((parts) => parts.join('')).join('|')})$`, 'u');
  return (text) => expression.test(text);
}

/** @param {string} directory @returns {import('./fs/stats.js').Dirent[]} */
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
 * @returns {import('./steps.js').Steps<string>}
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
   * @returns {import('./steps.js').Steps<string>}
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

module.exports = { expandBraces, matcher, scan };
