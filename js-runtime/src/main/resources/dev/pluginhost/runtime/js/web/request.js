const { Body } = require('./body.js');
const { URL } = require('./url.js');

/** These may be given in any case. PATCH is Bun's addition. */
const STANDARD_METHODS = ['DELETE', 'GET', 'HEAD', 'OPTIONS', 'PATCH', 'POST', 'PUT'];

class Request extends Body {
  /** @type {AbortSignal | undefined} */
  #signal;

  /** @param {any} input @param {Record<string, any>} [options] */
  constructor(input, options) {
    const init = options ?? {};
    const base = input instanceof Request ? input : undefined;
    const body = init.body ?? (base && Body.take(base));
    const method = String(init.method ?? base?.method ?? 'GET');
    const bodiless = /^(get|head)$/i.test(method);
    if (bodiless && body) throw new TypeError('Request with GET/HEAD method cannot have body.');
    super(bodiless ? null : body, init.headers ?? base?.headers);
    /** @type {string} */
    this.url = base?.url ?? new URL(input).href;
    /** @type {string} */
    this.method = STANDARD_METHODS.includes(method.toUpperCase()) ? method.toUpperCase() : method;
    /** @type {string} */
    this.redirect = init.redirect ?? base?.redirect ?? 'follow';
    this.#signal = init.signal ?? base?.signal;
  }

  /** @returns {AbortSignal} */
  get signal() {
    return (this.#signal ??= new AbortController().signal);
  }

  get [Symbol.toStringTag]() {
    return 'Request';
  }

  clone() {
    return new Request(this, { body: Body.copy(this) });
  }
}

module.exports = { Request };
