// url.parse and its companions, which predate the URL class.
const querystring = require('../node/querystring.js');
const { URL } = require('../web/url.js');
const { percentDecode, percentEncode } = require('./percent-encoding.js');
const { SPECIAL, splitPort } = require('./url-parser.js');

const FIELDS = [
  'protocol',
  'slashes',
  'auth',
  'host',
  'port',
  'hostname',
  'hash',
  'search',
  'query',
  'pathname',
  'path',
  'href',
];

class Url {
  constructor() {
    for (const field of FIELDS) Reflect.set(this, field, null);
  }

  format() {
    return format(this);
  }
}

/** @param {string} text @param {boolean} [parseQuery] @param {boolean} [slashesDenoteHost] */
function parse(text, parseQuery = false, slashesDenoteHost = false) {
  /** @type {any} */
  const url = new Url();
  const pattern = /^([a-z][a-z0-9+.-]*:)?([^?#]*)(\?[^#]*)?(#.*)?$/is;
  const [, protocol, middle, search = null, hash = null] = /** @type {string[]} */ (
    pattern.exec(text.trim().replaceAll(' ', '%20'))
  );
  let pathname = middle;
  url.protocol = protocol?.toLowerCase() ?? null;
  if (middle.startsWith('//') && (protocol || slashesDenoteHost)) {
    const [authority] = middle.slice(2).split('/');
    const at = authority.lastIndexOf('@');
    const host = authority.slice(at + 1).toLowerCase();
    const [hostname, port] = splitPort(host);
    Object.assign(url, { slashes: true, host, port: port || null, hostname: hostname.replace(/^\[|\]$/g, '') });
    if (at >= 0) url.auth = percentDecode(authority.slice(0, at));
    pathname = middle.slice(2 + authority.length) || '/';
  }
  const query = search?.slice(1) ?? null;
  Object.assign(url, { hash, search, pathname: pathname || null, path: pathname + (search ?? '') || null });
  return Object.assign(url, { query: parseQuery ? querystring.parse(query ?? '') : query, href: format(url) });
}

/** @param {any} url @returns {string} */
function format(url) {
  if (typeof url === 'string') return parse(url).href;
  if (url instanceof URL) return url.href;
  const scheme = url.protocol?.replace(/:$/, '') ?? '';
  const hostname = url.hostname?.includes(':') ? `[${url.hostname}]` : (url.hostname ?? '');
  const host = url.host ?? hostname + (url.port ? `:${url.port}` : '');
  const auth = url.auth && host ? `${percentEncode(url.auth, ' "#%/<>?@')}@` : '';
  const slashes = url.slashes || scheme === 'file' || (host && SPECIAL.has(scheme)) ? '//' : '';
  const search = url.search || (typeof url.query === 'object' ? querystring.stringify(url.query) : '');
  const pathname = slashes ? prefixed('/', url.pathname) : (url.pathname ?? '');
  return `${scheme && `${scheme}:`}${slashes}${auth}${host}${pathname}${prefixed('?', search)}${prefixed('#', url.hash)}`;
}

/** @param {string} prefix @param {string | null} [text] */
function prefixed(prefix, text) {
  if (!text) return '';
  return text[0] === prefix ? text : prefix + text;
}

/** @param {string} from @param {string} to */
function resolve(from, to) {
  const placeholder = 'relative://';
  const { href } = new URL(to, new URL(from, `${placeholder}/`));
  return href.startsWith(placeholder) ? href.slice(placeholder.length) : href;
}

module.exports = { Url, format, parse, resolve };
