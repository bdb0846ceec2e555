const parser = require('../internal/url-parser.js');

/** @typedef {import('../internal/url-parser.js').UrlRecord} UrlRecord */

/** @param {unknown} input @param {unknown} [base] */
function tryParse(input, base) {
  const parent = base === undefined ? null : parser.parseUrl(String(base), null);
  return base !== undefined && parent === null ? null : parser.parseUrl(String(input), parent);
}

/** @param {unknown} input @param {unknown} [base] */
function parse(input, base) {
  const record = tryParse(input, base);
  if (record === null)
    throw Object.assign(new TypeError('Invalid URL'), { code: 'ERR_INVALID_URL', input: String(input) });
  return record;
}

/** @param {unknown} value @param {string} prefix @returns {string | null} */
function withoutPrefix(value, prefix) {
  const text = String(value);
  return text === '' ? null : text.slice(Number(text[0] === prefix));
}

/** As the standard has it, a setter that is given an invalid value changes nothing. */
class URL {
  #url;
  /** @type {ReturnType<typeof import('./search-params.js').linkedParams> | undefined} */
  #params;

  /** @param {unknown} input @param {unknown} [base] */
  constructor(input, base) {
    this.#url = parse(input, base);
  }

  /** @param {unknown} input @param {unknown} [base] */
  static canParse(input, base) {
    return tryParse(input, base) !== null;
  }

  /** @param {unknown} input @param {unknown} [base] */
  static parse(input, base) {
    return URL.canParse(input, base) ? new URL(input, base) : null;
  }

  get href() {
    return parser.serializeUrl(this.#url);
  }

  set href(value) {
    this.#url = parse(value);
    this.#params?.reset(this.#url.query ?? '');
  }

  get origin() {
    return parser.SPECIAL.get(this.#url.scheme) ? `${this.protocol}//${this.host}` : 'null';
  }

  get protocol() {
    return `${this.#url.scheme}:`;
  }

  set protocol(value) {
    const scheme = /^[a-z][a-z0-9+.-]*(?=:|$)/.exec(String(value).toLowerCase())?.[0];
    if (scheme && parser.SPECIAL.has(scheme) === parser.SPECIAL.has(this.#url.scheme)) {
      Object.assign(this.#url, { scheme, port: parser.parsePort(this.#url.port, scheme) ?? '' });
    }
  }

  get username() {
    return this.#url.username;
  }

  set username(value) {
    if (this.#url.host) this.#url.username = parser.encodeUser(String(value));
  }

  get password() {
    return this.#url.password;
  }

  set password(value) {
    if (this.#url.host) this.#url.password = parser.encodeUser(String(value));
  }

  get host() {
    return this.hostname + (this.port && `:${this.port}`);
  }

  set host(value) {
    const [hostname, port] = parser.splitPort(String(value).split(/[/?#]/)[0]);
    this.hostname = hostname;
    if (port !== '') this.port = port;
  }

  get hostname() {
    return this.#url.host ?? '';
  }

  set hostname(value) {
    if (!this.#url.opaque)
      this.#url.host = parser.parseHost(String(value).split(/[/?#]/)[0], this.#url.scheme) ?? this.#url.host;
  }

  get port() {
    return this.#url.port;
  }

  set port(value) {
    const digits = /^\d+|^$/.exec(String(value))?.[0];
    if (digits !== undefined && this.#url.host)
      this.#url.port = parser.parsePort(digits, this.#url.scheme) ?? this.#url.port;
  }

  get pathname() {
    return this.#url.path;
  }

  set pathname(value) {
    const { scheme, opaque } = this.#url;
    const path = parser.SPECIAL.has(scheme) ? String(value).replaceAll('\\', '/') : String(value);
    if (!opaque) this.#url.path = parser.parsePath(path === '' || path[0] === '/' ? path : `/${path}`, scheme);
  }

  get search() {
    return this.#url.query ? `?${this.#url.query}` : '';
  }

  set search(value) {
    const query = withoutPrefix(value, '?');
    this.#url.query = query && parser.encodeQuery(query, this.#url.scheme);
    this.#params?.reset(query ?? '');
  }

  get searchParams() {
    this.#params ??= require('./search-params.js').linkedParams(this.#url.query ?? '', (query) => {
      this.#url.query = query || null;
    });
    return this.#params.params;
  }

  get hash() {
    return this.#url.fragment ? `#${this.#url.fragment}` : '';
  }

  set hash(value) {
    const fragment = withoutPrefix(value, '#');
    this.#url.fragment = fragment && parser.encodeFragment(fragment);
  }

  get [Symbol.toStringTag]() {
    return 'URL';
  }

  toString() {
    return this.href;
  }

  toJSON() {
    return this.href;
  }

  [Symbol.for('nodejs.util.inspect.custom')]() {
    return `URL { href: '${this.href}' }`;
  }
}

module.exports = { URL };
