const { Event, EventTarget, defineHandlers } = require('./events.js');

/** @type {WeakMap<AbortSignal, unknown>} */
const reasons = new WeakMap();

/** @param {string} message @param {string} name */
function exception(message, name) {
  return new (require('./dom-exception.js').DOMException)(message, name);
}

/** @param {AbortSignal} signal @param {unknown} [reason] */
function abort(signal, reason = exception('This operation was aborted', 'AbortError')) {
  if (!reasons.has(signal)) {
    reasons.set(signal, reason);
    signal.dispatchEvent(new Event('abort'));
  }
  return signal;
}

class AbortSignal extends EventTarget {
  /** @returns {boolean} */
  get aborted() {
    return reasons.has(this);
  }

  /** @returns {unknown} */
  get reason() {
    return reasons.get(this);
  }

  get [Symbol.toStringTag]() {
    return 'AbortSignal';
  }

  throwIfAborted() {
    if (this.aborted) throw this.reason;
  }

  /** @param {unknown} [reason] */
  static abort(reason) {
    return abort(new AbortSignal(), reason);
  }

  /** @param {number} delay */
  static timeout(delay) {
    const signal = new AbortSignal();
    const expire = () => abort(signal, exception('The operation was aborted due to timeout', 'TimeoutError'));
    require('../node/timers.js').setTimeout(expire, delay).unref();
    return signal;
  }

  /** @param {Iterable<AbortSignal>} sources */
  static any(sources) {
    /** @type {any} */
    const signal = new AbortSignal();
    for (const source of sources) {
      if (source.aborted) return abort(signal, source.reason);
      source.addEventListener('abort', () => abort(signal, source.reason), { signal });
    }
    return signal;
  }
}
defineHandlers(AbortSignal.prototype, 'abort');

class AbortController {
  #signal = new AbortSignal();

  get signal() {
    return this.#signal;
  }

  /** @param {unknown} [reason] */
  abort(reason) {
    abort(this.#signal, reason);
  }
}

module.exports = { AbortController, AbortSignal };
