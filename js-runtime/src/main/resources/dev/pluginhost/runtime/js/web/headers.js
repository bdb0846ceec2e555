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
  const given = String(value);
  // HTTP has fewer kinds of white space than `trim` knows.
  const text = given.trim() === given ? given : given.replace(/^[\t\n\r ]+|(?<![\t\n\r ])[\t\n\r ]+$/g, '');
  if (/[\0\r\n\u0100-\uffff]/.test(text)) throw new TypeError(`The header ${name} has an invalid value`);
  return text;
}

class Headers {
  /** @type {Map<string, string[]>} */
  #values = new Map();
  /** Kept until the next change. @type {[string, string][] | undefined} */
  #sorted;

  /** @param {any} [init] */
  constructor(init) {
    if (init != null && Object(init) !== init) throw new TypeError('Headers must be given as an object or as pairs');
    for (const pair of init?.[Symbol.iterator] ? init : Object.entries(init ?? {})) {
      const [name, value, ...more] = pair;
      if (pair.length < 2 || more.length > 0) throw new TypeError('Each header must be a pair of a name and a value');
      this.append(name, value);
    }
  }

  /** @param {string} name @param {unknown} value */
  append(name, value) {
    const key = normalizeName(name);
    this.#values.set(key, [...(this.#values.get(key) ?? []), normalizeValue(name, value)]);
    this.#sorted = undefined;
  }

  /** @param {string} name @param {unknown} value */
  set(name, value) {
    this.#sorted = undefined;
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
    this.#sorted = undefined;
  }

  getSetCookie() {
    return [...(this.#values.get('set-cookie') ?? [])];
  }

  #pairs() {
    return (this.#sorted ??= [...this.#values.keys()]
      .sort()
      .flatMap((name) =>
        (name === 'set-cookie' ? this.getSetCookie() : [String(this.get(name))]).map(
          (value) => /** @type {[string, string]} */ ([name, value]),
        ),
      ));
  }

  /** It goes by position, so it sees changes that are made meanwhile. @returns {Generator<[string, string]>} */
  *entries() {
    for (let i = 0; i < this.#pairs().length; i++) yield [...this.#pairs()[i]];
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
