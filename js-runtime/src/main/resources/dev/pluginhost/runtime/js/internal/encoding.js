// Conversions between text and bytes that need no Buffer.
const text = binding('text');

const ALIASES = new Map([
  ['utf-8', 'utf8'],
  ['binary', 'latin1'],
  ['ucs2', 'utf16le'],
  ['ucs-2', 'utf16le'],
  ['utf-16le', 'utf16le'],
]);
for (const name of ['utf8', 'utf16le', 'latin1', 'ascii', 'hex', 'base64', 'base64url']) ALIASES.set(name, name);

/** @param {unknown} name */
function isEncoding(name) {
  return typeof name === 'string' && ALIASES.has(name.toLowerCase());
}

/** @param {string | null} [name] */
function canonicalEncoding(name) {
  const encoding = name ? ALIASES.get(String(name).toLowerCase()) : 'utf8';
  if (!encoding)
    throw require('./errors.js').codedError('ERR_UNKNOWN_ENCODING', `Unknown encoding: ${name}`, TypeError);
  return encoding;
}

/** @param {ArrayBufferView} bytes @param {string | null} [encoding] */
function decode(bytes, encoding) {
  return text.decode(bytes, canonicalEncoding(encoding));
}

/**
 * Encodes a string, or views binary data without copying it.
 * @param {unknown} data
 * @param {string | null} [encoding]
 * @returns {Uint8Array}
 */
function toBytes(data, encoding) {
  if (typeof data === 'string') return text.encode(data, canonicalEncoding(encoding));
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (data instanceof ArrayBuffer || data instanceof SharedArrayBuffer) return new Uint8Array(data);
  throw require('./errors.js').invalidType('data', 'string or an instance of Buffer, TypedArray, or DataView', data);
}

/** @param {any} value @returns {value is Uint8Array} */
function isBytes(value) {
  return ArrayBuffer.isView(value) && value instanceof Uint8Array;
}

/** @param {readonly Uint8Array[]} chunks */
function concatBytes(chunks) {
  const bytes = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, offset);
    offset += chunk.length;
  }
  return bytes;
}

module.exports = { canonicalEncoding, concatBytes, decode, isBytes, isEncoding, toBytes };
