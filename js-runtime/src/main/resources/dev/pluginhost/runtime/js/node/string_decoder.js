const { canonicalEncoding, concatBytes, decode, toBytes } = require('../internal/encoding.js');

/**
 * How many bytes at the end cannot be decoded until more have come.
 * @param {Uint8Array} bytes
 * @param {string} encoding
 */
function unfinishedLength(bytes, encoding) {
  const { length } = bytes;
  if (encoding.startsWith('base64')) return length % 3;
  if (encoding === 'utf16le') {
    const endsInHighSurrogate = length >= 2 && (bytes[length - (length % 2) - 1] & 0xfc) === 0xd8;
    return (length % 2) + (endsInHighSurrogate ? 2 : 0);
  }
  for (let back = 1; encoding === 'utf8' && back <= Math.min(3, length); back++) {
    const leadingOnes = Math.clz32(~(bytes[length - back] << 24));
    if (leadingOnes !== 1) return leadingOnes > back && leadingOnes <= 4 ? back : 0;
  }
  return 0;
}

/**
 * A plain function, because older code calls it on objects of its own.
 * @constructor
 * @param {string} [encoding]
 */
function StringDecoder(encoding) {
  this.encoding = canonicalEncoding(encoding);
  /** @type {Uint8Array} */
  this._unfinished = new Uint8Array(0);
}

/** @param {string | ArrayBufferView} chunk @returns {string} */
StringDecoder.prototype.write = function (chunk) {
  if (typeof chunk === 'string') return chunk;
  const bytes = this._unfinished.length > 0 ? concatBytes([this._unfinished, toBytes(chunk)]) : toBytes(chunk);
  const end = bytes.length - unfinishedLength(bytes, this.encoding);
  this._unfinished = bytes.slice(end);
  return decode(bytes.subarray(0, end), this.encoding);
};

/** @param {string | ArrayBufferView} [chunk] @returns {string} */
StringDecoder.prototype.end = function (chunk = '') {
  const text = this.write(chunk) + decode(this._unfinished, this.encoding);
  this._unfinished = new Uint8Array(0);
  return text;
};

module.exports = { StringDecoder };
