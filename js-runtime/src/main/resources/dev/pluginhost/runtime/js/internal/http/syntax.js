const { codedError } = require('../errors.js');

const MAX_HEADER_SIZE = 16 * 1024;

/** @param {string} name */
function validateHeaderName(name, label = 'Header name') {
  if (typeof name !== 'string' || !/^[\w!#$%&'*+.^`|~-]+$/.test(name)) {
    throw codedError('ERR_INVALID_HTTP_TOKEN', `${label} must be a valid HTTP token ["${name}"]`, TypeError);
  }
}

/** @param {string} name @param {unknown} value */
function validateHeaderValue(name, value) {
  if (value === undefined)
    throw codedError('ERR_HTTP_INVALID_HEADER_VALUE', `Invalid value "undefined" for header "${name}"`, TypeError);
  if (/[^\t -~\x80-\xff]/.test(String(value)))
    throw codedError('ERR_INVALID_CHAR', `Invalid character in header content ["${name}"]`, TypeError);
}

/** @param {number} status */
function statusHasBody(status) {
  return status >= 200 && status !== 204 && status !== 304;
}

/**
 * Splits a list of names and values in turn.
 * @template T
 * @param {T[]} flat
 * @returns {[T, T][]}
 */
function pairsOf(flat) {
  return Array.from({ length: flat.length / 2 }, (_, i) => [flat[2 * i], flat[2 * i + 1]]);
}

module.exports = { MAX_HEADER_SIZE, pairsOf, statusHasBody, validateHeaderName, validateHeaderValue };
