const promises = require('../internal/builtins.js').builtin('node:dns/promises');
const { whenSettled } = require('../internal/loop.js');

/** @param {string} host @param {any[]} rest options, if any, and a callback */
function lookup(host, ...rest) {
  const callback = rest.pop();
  const deliver = (/** @type {any} */ found) =>
    Array.isArray(found) ? callback(null, found) : callback(null, found.address, found.family);
  whenSettled(promises.lookup(host, rest[0]), deliver, callback);
}
Object.defineProperty(lookup, Symbol.for('nodejs.util.promisify.custom'), { value: promises.lookup });

module.exports = { lookup, promises };
