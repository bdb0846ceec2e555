const { percentDecode } = require('../internal/percent-encoding.js');

/** @param {string} text @param {string | null} [separator] @param {string | null} [equals] */
function parse(text, separator, equals) {
  /** @type {Record<string, string | string[]>} */
  const result = Object.create(null);
  for (const pair of String(text ?? '')
    .split(separator || '&')
    .filter(Boolean)) {
    const [key, ...rest] = pair.replaceAll('+', ' ').split(equals || '=');
    const [name, value] = [percentDecode(key), percentDecode(rest.join(equals || '='))];
    result[name] = name in result ? [result[name], value].flat() : value;
  }
  return result;
}

/** @param {unknown} value */
function encodeValue(value) {
  const printable = ['string', 'bigint', 'boolean'].includes(typeof value) || Number.isFinite(value);
  return printable ? encodeURIComponent(String(value)) : '';
}

/** @param {object | null} [object] @param {string | null} [separator] @param {string | null} [equals] */
function stringify(object, separator, equals) {
  return Object.entries(object ?? {})
    .flatMap(([name, values]) =>
      [values].flat().map((value) => encodeValue(name) + (equals || '=') + encodeValue(value)),
    )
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
