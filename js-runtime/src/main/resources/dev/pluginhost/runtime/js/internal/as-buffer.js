// Gives bytes to a script as Node does. Buffer is loaded only if one is made.
const { decode } = require('./encoding.js');

/** @param {Uint8Array} bytes @returns {Buffer} a Buffer over the same memory */
function asBuffer(bytes) {
  return require('../node/buffer.js').Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/**
 * What Node returns where an encoding is optional.
 * @param {Uint8Array} bytes
 * @param {string | null} [encoding]
 * @returns {any}
 */
function bufferOrText(bytes, encoding) {
  return encoding && encoding !== 'buffer' ? decode(bytes, encoding) : asBuffer(bytes);
}

module.exports = { asBuffer, bufferOrText };
