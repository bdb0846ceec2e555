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
  return text === '' ? null : parser.withoutBreaks(text.slice(Number(text[0] === prefix)));
}

/** @param {unknown} value */
const textOf = (value) => parser.withoutBreaks(String(value));

/** @param {unknown[]} args */
function requireUrl(args) {
  if (args.length === 0) throw require('../internal/errors.js').missingArguments('url');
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

  /** @param {[input: unknown, base?: unknown]} args */
  static canParse(...args) {
    requireUrl(args);
    return tryParse(...args) !== null;
  }

  /** @param {unknown} input @param {unknown} [base] */
  static parse(input, base) {
    return URL.canParse(input, base) ? new URL(input, base) : null;
  }

  static createObjectURL() {
    throw require('../internal/unsupported.js').unsupported('URL.createObjectURL');
  }

  /** No URL can have been created, so none is revoked. @param {unknown[]} args */
  static revokeObjectURL(...args) {
    requireUrl(args);
  }

  /** Whether the URL can have a login and a port. */
  get #hasServer() {
    return Boolean(this.#url.host) && this.#url.scheme !== 'file';
  }

  /** @param {unknown} value @param {boolean} withPort */
  #setHost(value, withPort) {
    const { scheme, opaque, username, password } = this.#url;
    const [text] = textOf(value).split(parser.SPECIAL.has(scheme) ? /[/?#\\]/ : /[/?#]/);
    const [name, port] = scheme === 'file' ? [text, ''] : parser.splitPort(text);
    const emptied = name === '' && (text !== '' || username || password || this.port);
    const host = opaque || emptied || (!withPort && name !== text) ? null : parser.parseHost(name, scheme);
    if (host === null) return;
    this.#url.host = host;
    if (port !== '') this.port = port;
  }

  /** Spaces at the end of an opaque path would not survive parsing once nothing follows them. */
  #trimPath() {
    const { opaque, query, fragment, path } = this.#url;
    if (opaque && query === null && fragment === null) this.#url.path = path.trimEnd();
  }

  get href() {
    return parser.serializeUrl(this.#url);
  }

  set href(value) {
    this.#url = parse(value);
    this.#params?.reset(this.#url.query ?? '');
  }

  /** @returns {string} */
  get origin() {
    if (this.#url.scheme === 'blob')
      return /^https?:/i.test(this.pathname) ? (URL.parse(this.pathname)?.origin ?? 'null') : 'null';
    return parser.SPECIAL.get(this.#url.scheme) ? `${this.protocol}//${this.host}` : 'null';
  }

  get protocol() {
    return `${this.#url.scheme}:`;
  }

  set protocol(value) {
    const scheme = /^[a-z][a-z0-9+.-]*(?=:|$)/.exec(
      textOf(value).replace(/[A-Z]/g, (letter) => letter.toLowerCase()),
    )?.[0];
    const { host, port, username, password } = this.#url;
    const stuck = scheme === 'file' ? username || password || port : this.#url.scheme === 'file' && !host;
    if (scheme && !stuck && parser.SPECIAL.has(scheme) === parser.SPECIAL.has(this.#url.scheme)) {
      Object.assign(this.#url, { scheme, port: parser.parsePort(port, scheme) ?? '' });
    }
  }

  get username() {
    return this.#url.username;
  }

  set username(value) {
    if (this.#hasServer) this.#url.username = parser.encodeUser(String(value));
  }

  get password() {
    return this.#url.password;
  }

  set password(value) {
    if (this.#hasServer) this.#url.password = parser.encodeUser(String(value));
  }

  get host() {
    return this.hostname + (this.port && `:${this.port}`);
  }

  set host(value) {
    this.#setHost(value, true);
  }

  get hostname() {
    return this.#url.host ?? '';
  }

  set hostname(value) {
    this.#setHost(value, false);
  }

  get port() {
    return this.#url.port;
  }

  set port(value) {
    const digits = String(value) === '' ? '' : /^\d+/.exec(textOf(value))?.[0];
    if (digits !== undefined && this.#hasServer)
      this.#url.port = parser.parsePort(digits, this.#url.scheme) ?? this.#url.port;
  }

  get pathname() {
    return this.#url.path;
  }

  set pathname(value) {
    const { scheme, opaque, host } = this.#url;
    const path = parser.SPECIAL.has(scheme) ? textOf(value).replaceAll('\\', '/') : textOf(value);
    if (!opaque)
      this.#url.path = parser.parsePath((path === '' && host !== null) || path[0] === '/' ? path : `/${path}`, scheme);
  }

  get search() {
    return this.#url.query ? `?${this.#url.query}` : '';
  }

  set search(value) {
    const query = withoutPrefix(value, '?');
    this.#url.query = query && parser.encodeQuery(query, this.#url.scheme);
    this.#params?.reset(query ?? '');
    this.#trimPath();
  }

  get searchParams() {
    this.#params ??= require('./search-params.js').linkedParams(this.#url.query ?? '', (query) => {
      this.#url.query = query || null;
      this.#trimPath();
    });
    return this.#params.params;
  }

  get hash() {
    return this.#url.fragment ? `#${this.#url.fragment}` : '';
  }

  set hash(value) {
    const fragment = withoutPrefix(value, '#');
    this.#url.fragment = fragment && parser.encodeFragment(fragment);
    this.#trimPath();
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
