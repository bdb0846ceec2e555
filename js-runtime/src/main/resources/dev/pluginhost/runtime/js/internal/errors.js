// Errors with the codes and messages by which scripts written for Node recognise them.

/**
 * Linux's numbers, and libuv's descriptions.
 * @type {Record<string, [number, string]>}
 */
const SYSTEM_ERRORS = {
  EPERM: [1, 'operation not permitted'],
  ENOENT: [2, 'no such file or directory'],
  ESRCH: [3, 'no such process'],
  EINTR: [4, 'interrupted system call'],
  EIO: [5, 'i/o error'],
  EBADF: [9, 'bad file descriptor'],
  EAGAIN: [11, 'resource temporarily unavailable'],
  EACCES: [13, 'permission denied'],
  EBUSY: [16, 'resource busy or locked'],
  EEXIST: [17, 'file already exists'],
  EXDEV: [18, 'cross-device link not permitted'],
  ENOTDIR: [20, 'not a directory'],
  EISDIR: [21, 'illegal operation on a directory'],
  EINVAL: [22, 'invalid argument'],
  EMFILE: [24, 'too many open files'],
  ENOSPC: [28, 'no space left on device'],
  EROFS: [30, 'read-only file system'],
  EPIPE: [32, 'broken pipe'],
  ENAMETOOLONG: [36, 'name too long'],
  ENOSYS: [38, 'function not implemented'],
  ENOTEMPTY: [39, 'directory not empty'],
  ELOOP: [40, 'too many symbolic links encountered'],
  EADDRINUSE: [98, 'address already in use'],
  EADDRNOTAVAIL: [99, 'address not available'],
  ENETUNREACH: [101, 'network is unreachable'],
  ECONNRESET: [104, 'connection reset by peer'],
  ENOBUFS: [105, 'no buffer space available'],
  ETIMEDOUT: [110, 'connection timed out'],
  ECONNREFUSED: [111, 'connection refused'],
  EHOSTUNREACH: [113, 'host is unreachable'],
};

/** @this {Error & {code: string}} */
function toString() {
  return `${this.name} [${this.code}]: ${this.message}`;
}

/** @param {string} code @param {string} message @param {new (message: string) => Error} [Type] */
function codedError(code, message, Type = Error) {
  const error = Object.assign(new Type(message), { code });
  if (!code.startsWith('ERR_')) return error;
  return Object.defineProperty(error, 'toString', { value: toString, writable: true, configurable: true });
}

/** @param {unknown} value @param {object} [options] @returns {string} */
const show = (value, options) => require('./inspect.js').inspect(value, options);

/** @param {string} text @param {number} limit */
const shorten = (text, limit) => (text.length > limit + 3 ? `${text.slice(0, limit)}...` : text);

/** @param {any} value */
function describeType(value) {
  if (value === null || value === undefined) return String(value);
  if (typeof value === 'function') return `function ${value.name}`;
  if (typeof value !== 'object')
    return `type ${typeof value} (${show(typeof value === 'string' ? shorten(value, 25) : value)})`;
  return value.constructor?.name ? `an instance of ${value.constructor.name}` : show(value, { depth: -1 });
}

/** @param {string} name */
const roleOf = (name) => (name.includes('.') ? 'property' : 'argument');

/**
 * @param {string} name such as `path`, `options.mode` or `first argument`
 * @param {string} expected a type, or a phrase that starts with `an instance of` or `one of`
 * @param {unknown} actual
 */
function invalidType(name, expected, actual) {
  const subject = name.endsWith(' argument') ? name : `"${name}" ${roleOf(name)}`;
  const wanted = expected.startsWith('an ') || expected.startsWith('one of') ? expected : `of type ${expected}`;
  return codedError(
    'ERR_INVALID_ARG_TYPE',
    `The ${subject} must be ${wanted}. Received ${describeType(actual)}`,
    TypeError,
  );
}

/** @param {string} name @param {unknown} actual */
function invalidValue(name, actual, reason = 'is invalid') {
  const message = `The ${roleOf(name)} '${name}' ${reason}. Received ${shorten(show(actual), 128)}`;
  return codedError('ERR_INVALID_ARG_VALUE', message, TypeError);
}

/** @param {string} name @param {string} range @param {any} actual */
function outOfRange(name, range, actual) {
  const large = (typeof actual === 'bigint' || Number.isInteger(actual)) && Math.abs(Number(actual)) > 2 ** 32;
  const message = `The value of "${name}" is out of range. It must be ${range}. Received ${show(actual, { numericSeparator: large })}`;
  return codedError('ERR_OUT_OF_RANGE', message, RangeError);
}

/** @param {string[]} names */
function missingArguments(...names) {
  const list = names.map((name) => `"${name}"`).join(' and ');
  return codedError(
    'ERR_MISSING_ARGS',
    `The ${list} argument${names.length > 1 ? 's' : ''} must be specified`,
    TypeError,
  );
}

/** @param {string} [name] */
function outOfBounds(name) {
  const message = name ? `"${name}" is outside of buffer bounds` : 'Attempt to access memory outside buffer bounds';
  return codedError('ERR_BUFFER_OUT_OF_BOUNDS', message, RangeError);
}

/** @param {AbortSignal} [signal] */
function abortError(signal) {
  const error = new Error('The operation was aborted', { cause: signal?.reason });
  return Object.assign(error, { code: 'ABORT_ERR', name: 'AbortError' });
}

/** @param {string} code @param {string} syscall @param {string} message @param {object} [details] */
function systemError(code, syscall, message, details) {
  return Object.assign(new Error(message), { errno: -(SYSTEM_ERRORS[code]?.[0] ?? 4094), code, syscall }, details);
}

/**
 * @param {{code: string, message?: string}} cause
 * @param {string} syscall
 * @param {string} [path]
 * @param {string} [dest]
 */
function fileError({ code, message }, syscall, path, dest) {
  const where = (path === undefined ? '' : ` '${path}'`) + (dest === undefined ? '' : ` -> '${dest}'`);
  const details = { ...(path !== undefined && { path }), ...(dest !== undefined && { dest }) };
  return systemError(code, syscall, `${code}: ${SYSTEM_ERRORS[code]?.[1] ?? message}, ${syscall}${where}`, details);
}

module.exports = {
  SYSTEM_ERRORS,
  abortError,
  codedError,
  fileError,
  invalidType,
  invalidValue,
  missingArguments,
  outOfBounds,
  outOfRange,
  systemError,
};
