/**
 * Ordered pairs of a name and a value: what URLSearchParams and FormData have in common.
 * @template Value
 */
class EntryList {
  /** @type {[string, Value][]} */
  #entries = [];

  /** @protected @param {[string, Value][]} entries */
  _replace(entries) {
    this.#entries = entries;
  }

  /**
   * Makes the value to store from a method's arguments.
   * @protected
   * @param {any[]} given
   * @returns {Value}
   */
  _convert(given) {
    return given[0];
  }

  /** @param {string} name @param {unknown[]} value */
  append(name, ...value) {
    this.#entries.push([String(name), this._convert(value)]);
    this._replace(this.#entries);
  }

  /** @param {string} name @param {unknown[]} value */
  set(name, ...value) {
    const first = this.#entries.findIndex(([each]) => each === String(name));
    const others = this.#entries.filter(([each]) => each !== String(name));
    this._replace(others.toSpliced(first < 0 ? others.length : first, 0, [String(name), this._convert(value)]));
  }

  /** @param {string} name @param {unknown} [value] */
  delete(name, value) {
    this._replace(this.#entries.filter((entry) => !matches(entry, name, value)));
  }

  /** @param {string} name @param {unknown} [value] */
  has(name, value) {
    return this.#entries.some((entry) => matches(entry, name, value));
  }

  /** @param {string} name */
  get(name) {
    return this.#entries.find((entry) => matches(entry, name))?.[1] ?? null;
  }

  /** @param {string} name */
  getAll(name) {
    return this.#entries.filter((entry) => matches(entry, name)).map(([, value]) => value);
  }

  /**
   * Private, since a subclass may build its own `entries` on `keys`.
   * @returns {Generator<[string, Value]>}
   */
  *#pairs() {
    for (let i = 0; i < this.#entries.length; i++) yield [...this.#entries[i]];
  }

  entries() {
    return this.#pairs();
  }

  keys() {
    return this.#pairs().map(([name]) => name);
  }

  values() {
    return this.#pairs().map(([, value]) => value);
  }

  /** @param {(value: Value, name: string, list: this) => void} callback @param {unknown} [self] */
  forEach(callback, self) {
    for (const [name, value] of this.#pairs()) callback.call(self, value, name, this);
  }

  [Symbol.iterator]() {
    return this.#pairs();
  }
}

/** @param {[string, unknown]} entry @param {string} name @param {unknown} [value] */
function matches(entry, name, value) {
  return entry[0] === String(name) && (value === undefined || entry[1] === String(value));
}

module.exports = { EntryList };
