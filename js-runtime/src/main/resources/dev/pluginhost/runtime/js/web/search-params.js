const { EntryList } = require('../internal/entry-list.js');
const { percentDecode, percentEncode } = require('../internal/percent-encoding.js');

/**
 * How the parameters of a URL tell it of a change.
 * @type {WeakMap<object, (query: string) => void>}
 */
const owners = new WeakMap();

/** @param {string} query @returns {[string, string][]} */
function parse(query) {
  const pairs = query.replaceAll('+', ' ').split('&').filter(Boolean);
  return pairs.map((pair) => {
    const [name, ...value] = pair.split('=');
    return [percentDecode(name), percentDecode(value.join('='))];
  });
}

/** @param {string} text */
function encode(text) {
  return percentEncode(text, '!"#$%&\'()+,/:;<=>?@[\\]^`{|}~').replaceAll(' ', '+');
}

/** @extends {EntryList<string>} */
class URLSearchParams extends EntryList {
  /** @param {any} [init] */
  constructor(init) {
    super();
    if (typeof init !== 'object' || init === null) {
      this._replace(parse(String(init ?? '').replace(/^\?/, '')));
      return;
    }
    for (const pair of Symbol.iterator in init ? init : Object.entries(init)) {
      if (pair.length !== 2) throw new TypeError('Each query pair must be an iterable [name, value] tuple');
      this.append(String(pair[0]).toWellFormed(), pair[1]);
    }
  }

  /** @param {[string, string][]} entries */
  _replace(entries) {
    super._replace(entries);
    owners.get(this)?.(this.toString());
  }

  /** @param {unknown[]} given */
  _convert([value]) {
    return String(value).toWellFormed();
  }

  get size() {
    return [...super.entries()].length;
  }

  get [Symbol.toStringTag]() {
    return 'URLSearchParams';
  }

  sort() {
    this._replace([...super.entries()].sort(([a], [b]) => Number(a > b) - Number(a < b)));
  }

  toString() {
    return Array.from(super.entries(), ([name, value]) => `${encode(name)}=${encode(value)}`).join('&');
  }
}

/**
 * The parameters of a URL, and the means for it to keep them up to date.
 * @param {string} query
 * @param {(query: string) => void} onChange
 */
function linkedParams(query, onChange) {
  const params = new URLSearchParams();
  /** @param {string} text */
  function reset(text) {
    owners.delete(params);
    params._replace(parse(text));
    owners.set(params, onChange);
  }
  reset(query);
  return { params, reset };
}

module.exports = { URLSearchParams, linkedParams };
