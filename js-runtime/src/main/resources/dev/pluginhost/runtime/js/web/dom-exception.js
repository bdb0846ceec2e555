/**
 * The legacy numbers of the names that this runtime throws.
 * @type {Record<string, number>}
 */
const CODES = {
  InvalidCharacterError: 5,
  NotFoundError: 8,
  NotSupportedError: 9,
  InvalidStateError: 11,
  SyntaxError: 12,
  InvalidAccessError: 15,
  NetworkError: 19,
  AbortError: 20,
  QuotaExceededError: 22,
  TimeoutError: 23,
  DataCloneError: 25,
};

class DOMException extends Error {
  /** @param {string} [message] @param {string | {name?: string, cause?: unknown}} [options] */
  constructor(message = '', options = 'Error') {
    super(message, typeof options === 'object' ? options : undefined);
    const name = typeof options === 'object' ? (options.name ?? 'Error') : options;
    Object.defineProperty(this, 'name', { value: name, configurable: true, writable: true });
  }

  get code() {
    return CODES[this.name] ?? 0;
  }
}

module.exports = { DOMException };
