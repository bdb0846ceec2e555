const consume = require('../../internal/consume.js');
const { asBuffer } = require('../../internal/as-buffer.js');

/** @typedef {import('../../internal/consume.js').Source} Source */

/** As in a Blob, a chunk that is not binary counts as its text. @param {Source} source */
async function* parts(source) {
  for await (const chunk of source)
    yield ArrayBuffer.isView(chunk) || chunk instanceof ArrayBuffer ? chunk : String(chunk);
}

module.exports = {
  ...consume,
  arrayBuffer: async (/** @type {Source} */ source) => (await consume.bytes(parts(source))).buffer,
  blob: (/** @type {Source} */ source) => consume.blob(parts(source)),
  buffer: async (/** @type {Source} */ source) => asBuffer(await consume.bytes(parts(source))),
};
