const { decode, toBytes } = require('./encoding.js');

/**
 * Escapes control characters, everything beyond ASCII, and the given characters.
 * @param {string} text
 * @param {string} reserved
 */
function percentEncode(text, reserved) {
  return text === '' ? '' : binding('text').percentEncode(text, reserved);
}

/** @param {string} text */
function percentDecodeBytes(text) {
  const byte = (/** @type {string} */ escape) => String.fromCharCode(parseInt(escape.slice(1), 16));
  return toBytes(decode(toBytes(text), 'latin1').replace(/%[0-9a-f]{2}/gi, byte), 'latin1');
}

/**
 * Never throws: a malformed escape stays as it is.
 * @param {string} text
 */
function percentDecode(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return decode(percentDecodeBytes(text));
  }
}

module.exports = { percentDecode, percentDecodeBytes, percentEncode };
