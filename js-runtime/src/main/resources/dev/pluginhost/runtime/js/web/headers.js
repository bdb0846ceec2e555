const { validateHeaderName } = require('../internal/http/syntax.js');

/** @param {string} name */
function normalizeName(name) {
  validateHeaderName(String(name));
  return String(name).toLowerCase();
}

/**
 * The value is left out of the error, since it is often a secret.
 * @param {string} name
 * @param {unknown} value
 */
function normalizeValue(name, value) {
  const text = String(value).trim();
  if (/[\0\r\n\u0100-\uffff]/.test(text)) throw new TypeError(`The header ${name} has an invalid value`);
  return text;
}

class Headers {
  /** @type {Map<string, string[]>} */
  #values = new Map();

  /** @param {any} [init] */
  constructor(init) {
    for (const [name, value] of init?.[Symbol.iterator] ? init : Object.entries(init ?? {})) this.append(name, value);
  }

  /** @param {string} name @param {unknown} value */
  append(name, value) {
    const key = normalizeName(name);
    this.#values.set(key, [...(this.#values.get(key) ?? []), normalizeValue(name, value)]);
  }

  /** @param {string} name @param {unknown} value */
  set(name, value) {
    this.#values.set(normalizeName(name), [normalizeValue(name, value)]);
  }

  /** @param {string} name */
  get(name) {
    const key = normalizeName(name);
    return this.#values.get(key)?.join(key === 'cookie' ? '; ' : ', ') ?? null;
  }

  /** @param {string} name */
  has(name) {
    return this.#values.has(normalizeName(name));
  }

  /** @param {string} name */
  delete(name) {
    this.#values.delete(normalizeName(name));
  }

  getSetCookie() {
    return [...(this.#values.get('set-cookie') ?? [])];
  }

  /** @returns {Generator<[string, string]>} */
  *entries() {
    for (const name of [...this.#values.keys()].sort()) {
      for (const value of name === 'set-cookie' ? this.getSetCookie() : [this.get(name)])
        if (value !== null) yield [name, value];
    }
  }

  keys() {
    return this.entries().map(([name]) => name);
  }

  values() {
    return this.entries().map(([, value]) => value);
  }

  /** @param {(value: string, name: string, headers: Headers) => void} callback @param {unknown} [self] */
  forEach(callback, self) {
    for (const [name, value] of this) callback.call(self, value, name, this);
  }

  /** An addition of Bun's. */
  toJSON() {
    return Object.fromEntries(this);
  }

  get [Symbol.toStringTag]() {
    return 'Headers';
  }

  [Symbol.iterator]() {
    return this.entries();
  }
}

module.exports = { Headers };
