const { asBuffer, concatBytes, decode, toBytes } = require('../../internal/encoding.js');

/** @typedef {AsyncIterable<unknown> | Iterable<unknown>} Source */

/** @param {Source} source */
async function bytes(source) {
  const chunks = [];
  for await (const chunk of source) chunks.push(toBytes(chunk));
  return concatBytes(chunks);
}

/** @param {Source} source */
async function text(source) {
  const decoded = decode(await bytes(source));
  return decoded[0] === '\ufeff' ? decoded.slice(1) : decoded;
}

module.exports = {
  bytes,
  text,
  arrayBuffer: async (/** @type {Source} */ source) => (await bytes(source)).buffer,
  blob: async (/** @type {Source} */ source) => new (require('../../web/blob.js').Blob)([await bytes(source)]),
  buffer: async (/** @type {Source} */ source) => asBuffer(await bytes(source)),
  json: async (/** @type {Source} */ source) => JSON.parse(await text(source)),
};
