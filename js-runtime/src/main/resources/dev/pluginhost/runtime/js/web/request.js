const { Body } = require('./body.js');
const { URL } = require('./url.js');

/** These may be given in any case. PATCH is Bun's addition. */
const STANDARD_METHODS = ['DELETE', 'GET', 'HEAD', 'OPTIONS', 'PATCH', 'POST', 'PUT'];

/** Options that mean something only in a browser, with their defaults. Libraries read them back. */
const BROWSER_OPTIONS = {
  cache: 'default',
  credentials: 'same-origin',
  integrity: '',
  keepalive: false,
  mode: 'cors',
  referrer: 'about:client',
  referrerPolicy: '',
};

class Request extends Body {
  /** @type {AbortSignal | undefined} */
  #signal;

  /** @param {any} input @param {Record<string, any>} [options] */
  constructor(input, options) {
    const init = options ?? {};
    const base = input instanceof Request ? input : undefined;
    const method = String(init.method ?? base?.method ?? 'GET');
    if (!STANDARD_METHODS.includes(method)) require('../internal/http/syntax.js').validateHeaderName(method, 'Method');
    if (![undefined, 'follow', 'error', 'manual'].includes(init.redirect ?? undefined))
      throw new TypeError(`Invalid redirect mode: ${init.redirect}`);
    const body = init.body ?? (base && Body.take(base));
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
    for (const name in BROWSER_OPTIONS) {
      const value = init[name] ?? (base && Reflect.get(base, name));
      if (value !== undefined) Reflect.set(this, name, value);
    }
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

Object.assign(Request.prototype, BROWSER_OPTIONS, { destination: '', duplex: 'half' });

module.exports = { Request };
