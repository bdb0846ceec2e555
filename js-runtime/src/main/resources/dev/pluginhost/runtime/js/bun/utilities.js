const { bufferOrText } = require('../internal/as-buffer.js');
const { concatBytes, toBytes } = require('../internal/encoding.js');

const HTML_ENTITIES = new Map(Object.entries({ '"': '&quot;', '&': '&amp;', "'": '&#x27;', '<': '&lt;', '>': '&gt;' }));

/** @param {unknown} text */
function escapeHTML(text) {
  return String(text).replace(/["&'<>]/g, (char) => HTML_ENTITIES.get(char) ?? char);
}

/** @param {unknown[]} buffers @param {number} [limit] */
function concatArrayBuffers(buffers, limit, asUint8Array = false) {
  const bytes = concatBytes(buffers.map((buffer) => toBytes(buffer))).slice(0, limit);
  return asUint8Array ? bytes : bytes.buffer;
}

let lastMillis = 0;
let sequence = 0;

/**
 * RFC 9562, with a counter that keeps the values of one millisecond in order.
 * @param {string} [encoding]
 * @param {number | Date} [time]
 */
function randomUUIDv7(encoding = 'hex', time = Date.now()) {
  sequence = Number(time) === lastMillis ? (sequence + 1) & 0xfff : 0;
  lastMillis = Number(time);
  const millis = lastMillis.toString(16).padStart(12, '0');
  const uuid = `${millis.slice(0, 8)}-${millis.slice(8)}-${(0x7000 | sequence).toString(16)}${binding('crypto').uuid().slice(18)}`;
  return encoding === 'hex' ? uuid : bufferOrText(toBytes(uuid.replaceAll('-', ''), 'hex'), encoding);
}

module.exports = { concatArrayBuffers, escapeHTML, randomUUIDv7 };
