const { percentDecode } = require('../internal/percent-encoding.js');

/** @typedef {{maxKeys?: number, decodeURIComponent?: (text: string) => string, encodeURIComponent?: (text: string) => string}} Options */

/** @param {string} text @param {string | null} [separator] @param {string | null} [equals] @param {Options} [options] */
function parse(text, separator, equals, options) {
  /** @type {Record<string, string | string[]>} */
  const result = Object.create(null);
  const limit = typeof options?.maxKeys === 'number' ? options.maxKeys : 1000;
  const own = options?.decodeURIComponent;
  /** @param {string} part */
  function decode(part) {
    try {
      if (own) return own(part.replaceAll('+', '%20'));
    } catch {
      // What a script's decoder refuses is decoded as usual.
    }
    return percentDecode(part.replaceAll('+', ' '));
  }
  const pairs =
    typeof text === 'string' ? text.split(separator || '&', limit > 0 && limit < Infinity ? limit : undefined) : [];
  for (const pair of pairs.filter(Boolean)) {
    const [key, ...rest] = pair.split(equals || '=');
    const [name, value] = [decode(key), decode(rest.join(equals || '='))];
    result[name] = name in result ? [result[name], value].flat() : value;
  }
  return result;
}

/** @param {any} object @param {string | null} [separator] @param {string | null} [equals] @param {Options} [options] */
function stringify(object, separator, equals, options) {
  /** @param {unknown} value */
  function encode(value) {
    const printable = ['string', 'bigint', 'boolean'].includes(typeof value) || Number.isFinite(value);
    return (options?.encodeURIComponent ?? encodeURIComponent)(printable ? String(value) : '');
  }
  return Object.entries(typeof object === 'object' ? (object ?? {}) : {})
    .flatMap(([name, values]) => [values].flat().map((value) => encode(name) + (equals || '=') + encode(value)))
    .join(separator || '&');
}

module.exports = {
  parse,
  stringify,
  decode: parse,
  encode: stringify,
  escape: encodeURIComponent,
  unescape: percentDecode,
};
