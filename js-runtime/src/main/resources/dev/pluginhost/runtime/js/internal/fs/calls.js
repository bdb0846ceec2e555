// What every file operation shares: reading its arguments, and shaping its errors as Node does.
const path = require('../../node/path.js');
const state = require('../state.js');

/** @typedef {string | Uint8Array | {href: string, protocol: string, hostname: string, pathname: string}} PathLike */

const errors = () => require('../errors.js');

/** @param {PathLike} given @returns {string} */
function pathText(given, name = 'path') {
  if (typeof given === 'string') {
    if (given.includes('\0'))
      throw errors().invalidValue(name, given, 'must be a string, Uint8Array, or URL without null bytes');
    return given;
  }
  if (given instanceof Uint8Array) return pathText(require('../encoding.js').decode(given), name);
  if (given?.href) return pathText(require('../../node/url.js').fileURLToPath(given), name);
  throw errors().invalidType(name, 'string or an instance of Buffer or URL', given);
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
  if (options === undefined || options === null || typeof options === 'function') return {};
  if (typeof options === 'string') return optionsOf({ encoding: options });
  if (typeof options !== 'object') throw errors().invalidType('options', 'one of type string or object', options);
  const { encoding, signal } = options;
  if (!isUtf8(encoding) && encoding !== 'buffer' && !require('../encoding.js').isEncoding(encoding))
    throw errors().invalidValue('encoding', encoding, 'is invalid encoding');
  if (signal !== undefined) require('../validate.js').checkSignal(signal);
  return options;
}

/** UTF-8 is also the default. @param {unknown} encoding */
function isUtf8(encoding) {
  return !encoding || encoding === 'utf8' || encoding === 'utf-8';
}

/** A file's name in the encoding that the options ask for. @param {string} name @param {unknown} options @returns {any} */
function encodedName(name, options) {
  const { encoding } = optionsOf(options);
  return isUtf8(encoding)
    ? name
    : require('../as-buffer.js').bufferOrText(require('../encoding.js').toBytes(name), encoding);
}

/** @param {{signal?: AbortSignal}} options */
function throwIfAborted({ signal }) {
  if (signal?.aborted) throw errors().abortError(signal);
}

/** @param {any} mode @returns {number} */
function parseMode(mode) {
  if (typeof mode !== 'string')
    return mode >>> 0 === mode ? mode : require('../validate.js').checkInteger(mode, 'mode', 0, 2 ** 32 - 1);
  if (!/^[0-7]+$/.test(mode))
    throw errors().invalidValue('mode', mode, 'must be a 32-bit unsigned integer or an octal string');
  return parseInt(mode, 8);
}

/** In seconds. A negative number means now. @param {any} time @returns {number} */
function parseTime(time, name = 'time') {
  if (time instanceof Date) return time.getTime() / 1000;
  if (typeof time === 'string' && !Number.isNaN(Number(time))) return Number(time);
  if (!Number.isFinite(time)) throw errors().invalidType(name, 'an instance of Date or a number of seconds', time);
  return time < 0 ? Date.now() / 1000 : time;
}

module.exports = {
  absolute,
  asFileError,
  encodedName,
  isUtf8,
  optionsOf,
  orStandardStream,
  parseMode,
  parseTime,
  pathText,
  throwIfAborted,
  withPath,
  withPaths,
};
