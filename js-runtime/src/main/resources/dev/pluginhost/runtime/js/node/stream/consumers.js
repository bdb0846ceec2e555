const consume = require('../../internal/consume.js');
const { asBuffer } = require('../../internal/as-buffer.js');

/** @typedef {import('../../internal/consume.js').Source} Source */

module.exports = {
  ...consume,
  arrayBuffer: async (/** @type {Source} */ source) => (await consume.bytes(source)).buffer,
  buffer: async (/** @type {Source} */ source) => asBuffer(await consume.bytes(source)),
};
