const path = require('../../node/path.js');
const state = require('../state.js');
const { codedError, systemError } = require('../errors.js');

/** @typedef {{host?: string, port?: number | string, path?: string}} Address */

/** @param {string} text */
function isIPv4(text) {
  return /^((25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(\.(?!$)|$)){4}$/.test(text);
}

/** @param {string} text */
function isIPv6(text) {
  return binding('text').normalizeIpv6(String(text).split('%')[0]) !== null;
}

/** @param {string} text */
function isIP(text) {
  if (isIPv4(text)) return 4;
  return isIPv6(text) ? 6 : 0;
}

/**
 * Reads the arguments of `connect` and `listen`.
 * @param {any[]} args
 * @returns {{options: Record<string, any>, callback?: () => void}}
 */
function parseArguments(args) {
  const callback = args.find((each) => typeof each === 'function');
  const [first, second] = args.filter((each) => each !== callback);
  if (typeof first === 'object' && first !== null) return { options: first, callback };
  if (typeof first === 'string' && Number.isNaN(Number(first))) return { options: { path: first }, callback };
  return { options: { port: first, host: typeof second === 'string' ? second : undefined }, callback };
}

/**
 * The address as the socket binding takes it.
 * @param {Address} address
 * @returns {[string | null, number, string | null]}
 */
function nativeAddress({ host, port = 0, path: file }) {
  if (file && state.windows && file.startsWith('\\\\'))
    throw require('../unsupported.js').unsupported('A Windows named pipe');
  if (file) return [null, 0, path.resolve(file)];
  if (!Number.isInteger(Number(port)) || Number(port) < 0 || Number(port) > 65535) {
    throw codedError('ERR_SOCKET_BAD_PORT', `Port should be >= 0 and < 65536. Received ${port}.`, RangeError);
  }
  return [host || null, Number(port), null];
}

/** @param {any} cause @param {string} syscall @param {Address} address */
function addressError(cause, syscall, { host = '::', port, path: file }) {
  if (cause.code === 'ENOTFOUND')
    return systemError(cause.code, 'getaddrinfo', `getaddrinfo ENOTFOUND ${host}`, { hostname: host });
  const what = cause.code === 'UNKNOWN' ? cause.message : cause.code;
  return systemError(cause.code, syscall, `${syscall} ${what} ${file ?? `${host}:${port}`}`, {
    address: file ?? host,
    port,
  });
}

module.exports = { addressError, isIP, isIPv4, isIPv6, nativeAddress, parseArguments };
