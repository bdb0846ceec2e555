const timers = require('../../internal/timers.js');
const { abortError } = require('../../internal/errors.js');

/** @typedef {{signal?: AbortSignal, ref?: boolean}} Options */

/**
 * @template T
 * @param {(done: () => void) => Disposable & {unref(): unknown}} start
 * @param {T} value
 * @param {Options} [options]
 * @returns {Promise<T>}
 */
function wait(start, value, { signal, ref = true } = {}) {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) throw abortError(signal);
    const timer = start(() => {
      signal?.removeEventListener('abort', abort);
      resolve(value);
    });
    function abort() {
      timer[Symbol.dispose]();
      reject(abortError(signal));
    }
    signal?.addEventListener('abort', abort, { once: true });
    if (!ref) timer.unref();
  });
}

/** @param {number} [delay] @param {unknown} [value] @param {Options} [options] */
function setTimeout(delay, value, options) {
  return wait((done) => timers.setTimeout(done, delay), value, options);
}

/** @param {unknown} [value] @param {Options} [options] */
function setImmediate(value, options) {
  return wait(timers.setImmediate, value, options);
}

/** @param {number} [delay] @param {unknown} [value] @param {Options} [options] */
async function* setInterval(delay, value, options) {
  for (;;) yield await setTimeout(delay, value, options);
}

const scheduler = {
  /** @param {number} delay @param {Options} [options] */
  wait: (delay, options) => setTimeout(delay, undefined, options),
  yield: () => setImmediate(),
};

module.exports = { setTimeout, setImmediate, setInterval, scheduler };
