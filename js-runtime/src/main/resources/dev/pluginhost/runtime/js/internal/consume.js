// Reads a stream, or any other source of chunks, to its end.
const { concatBytes, decode, toBytes } = require('./encoding.js');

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
  // The global, since a Blob in turn makes streams.
  blob: async (/** @type {Source} */ source) => new Blob([await bytes(source)]),
  json: async (/** @type {Source} */ source) => JSON.parse(await text(source)),
};
