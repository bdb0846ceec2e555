const timers = require('../internal/timers.js');
const { lazyProxy } = require('../internal/lazy.js');

const promises = lazyProxy(() => require('./timers/promises.js'), {});
const PROMISIFIED = Symbol.for('nodejs.util.promisify.custom');
Object.defineProperty(timers.setTimeout, PROMISIFIED, { get: () => promises.setTimeout });
Object.defineProperty(timers.setImmediate, PROMISIFIED, { get: () => promises.setImmediate });

module.exports = { ...timers, promises };
