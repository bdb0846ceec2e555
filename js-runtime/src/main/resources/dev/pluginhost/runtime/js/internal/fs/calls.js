// What every file operation shares: reading its arguments, and shaping its errors as Node does.
const path = require('../../node/path.js');
const state = require('../state.js');

/** @typedef {string | Uint8Array | {href: string, protocol: string, hostname: string, pathname: string}} PathLike */

const errors = () => require('../errors.js');

/** @param {PathLike} given @returns {string} */
function pathText(given) {
  if (typeof given === 'string') {
    if (given.includes('\0')) throw errors().invalidValue('path', JSON.stringify(given));
    return given;
  }
  if (given instanceof Uint8Array) return pathText(require('../encoding.js').decode(given));
  if (given?.href) return pathText(require('../../node/url.js').fileURLToPath(given));
  throw errors().invalidType('path', 'string or an instance of Buffer or URL', given);
}

const STANDARD_STREAMS = ['/dev/stdin', '/dev/stdout', '/dev/stderr', '/dev/fd/0', '/dev/fd/1', '/dev/fd/2'];

/**
 * These paths lead to the JVM's streams, and a script means its realm's.
 * @template T
 * @param {T} file
 * @returns {T | number} the descriptor, if it is one of them
 */
function orStandardStream(file) {
  const index = STANDARD_STREAMS.findIndex((each) => each === file);
  return index < 0 ? file : index % 3;
}

/** The JDK takes no `\\?\` prefix, and adds one itself to a long path. @param {string} text */
function withoutNamespace(text) {
  return text.startsWith('\\\\?\\') ? text.slice(4).replace(/^UNC\\/i, '\\\\') : text;
}

/**
 * Leaves `..` to the system, which follows links first.
 * @param {string} text
 */
function absolute(text) {
  if (text === '') throw errors().codedError('ENOENT', 'The path is empty');
  if (state.windows) return path.resolve(withoutNamespace(text));
  return text[0] === '/' ? text : `${state.directory}/${text}`;
}

/** @template T @param {string} syscall @param {PathLike} given @param {(absolutePath: string) => T} action */
function withPath(syscall, given, action) {
  const text = pathText(given);
  try {
    return action(absolute(text));
  } catch (error) {
    throw asFileError(error, syscall, text);
  }
}

/**
 * @param {string} syscall
 * @param {PathLike} from
 * @param {PathLike} to
 * @param {(from: string, to: string) => void} action
 */
function withPaths(syscall, from, to, action) {
  const [source, target] = [pathText(from), pathText(to)];
  try {
    action(absolute(source), absolute(target));
  } catch (error) {
    throw asFileError(error, syscall, source, target);
  }
}

/** @param {any} error @param {string} syscall @param {string} [file] @param {string} [dest] */
function asFileError(error, syscall, file, dest) {
  return error.code && !error.code.startsWith('ERR_') ? errors().fileError(error, syscall, file, dest) : error;
}

/** @param {any} options an encoding, or an object @returns {Record<string, any>} */
function optionsOf(options) {
  return typeof options === 'string' ? { encoding: options } : (options ?? {});
}

/** @param {string | number} mode */
function parseMode(mode) {
  return typeof mode === 'string' ? parseInt(mode, 8) : mode;
}

module.exports = { absolute, asFileError, optionsOf, orStandardStream, parseMode, pathText, withPath, withPaths };
