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

/** @param {string} code @param {string} message @param {new (message: string) => Error} [Type] */
function codedError(code, message, Type = Error) {
  return Object.assign(new Type(message), { code });
}

/** @param {string} name @param {string} expected @param {unknown} actual */
function invalidType(name, expected, actual) {
  const received = actual === null || actual === undefined ? actual : `type ${typeof actual}`;
  const message = `The "${name}" argument must be of type ${expected}. Received ${received}`;
  return codedError('ERR_INVALID_ARG_TYPE', message, TypeError);
}

/** @param {string} name @param {unknown} actual */
function invalidValue(name, actual) {
  return codedError(
    'ERR_INVALID_ARG_VALUE',
    `The argument '${name}' is invalid. Received ${String(actual)}`,
    TypeError,
  );
}

/** @param {string} name @param {string} range @param {unknown} actual */
function outOfRange(name, range, actual) {
  const message = `The value of "${name}" is out of range. It must be ${range}. Received ${actual}`;
  return codedError('ERR_OUT_OF_RANGE', message, RangeError);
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
  outOfRange,
  systemError,
};
