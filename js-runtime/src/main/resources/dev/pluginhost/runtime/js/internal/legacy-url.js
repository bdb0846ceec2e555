// url.parse and its companions, which predate the URL class and are more lenient.
const querystring = require('../node/querystring.js');
const { URL } = require('../web/url.js');
const { codedError, invalidType } = require('./errors.js');
const { checkObject, checkType } = require('./validate.js');
const { percentEncode } = require('./percent-encoding.js');

const FIELDS = 'protocol slashes auth host port hostname hash search query pathname path href'.split(' ');
/** After these, a host needs two slashes. */
const SLASHED = ['http:', 'https:', 'ftp:', 'gopher:', 'file:', 'ws:', 'wss:'];
const UNSAFE = /[\t\n\r "'<>\\^`{|}]/g;
const LONGEST_HOST = 255;

/** @typedef {Record<string, any>} Parts */

/** A plain function, because older code calls it on objects of its own. @this {Parts} */
function Url() {
  for (const field of FIELDS) this[field] = null;
}

/** @type {ThisType<Parts> & Parts} */
const methods = {
  /** @param {Parameters<typeof parse>} args */
  parse(...args) {
    return Object.assign(this, parse(...args));
  },
  format() {
    return format(this);
  },
  /** @param {string} to */
  resolve(to) {
    return resolve(this, to);
  },
  /** @param {string} to */
  resolveObject(to) {
    return resolveObject(this, to);
  },
};
Object.assign(Url.prototype, methods);

/** @param {string} text */
const invalidUrl = (text) => Object.assign(codedError('ERR_INVALID_URL', 'Invalid URL', TypeError), { input: text });

/** Fills in the login and the host, and returns what follows them. @param {Parts} url @param {string} text */
function takeAuthority(url, text) {
  const end = text.search(/[/?#]|$/);
  const authority = text.slice(0, end).replace(/[\t\n\r]/g, '');
  const at = authority.lastIndexOf('@');
  if (at >= 0) url.auth = decodeURIComponent(authority.slice(0, at));
  const [, name, port, spilt] = /** @type {string[]} */ (
    /^([^ "%';<>\\^`{|}]*?)(?::(\d*))?([ "%';<>\\^`{|}].*)?$/s.exec(authority.slice(at + 1))
  );
  const ipv6 = name[0] === '[' && name.endsWith(']');
  // A colon that starts no port starts the path.
  const colon = ipv6 ? -1 : name.indexOf(':');
  let hostname = (colon < 0 ? name : name.slice(0, colon)).toLowerCase();
  if (hostname.length > LONGEST_HOST) hostname = '';
  const ascii = ipv6 || !/[^ -~]/.test(hostname) ? hostname : binding('text').domainToAscii(hostname);
  if (ascii === null || (ipv6 ? /[\0#/?@]/ : /[\0 #%/:<>?@[\\\]^|]/).test(ascii)) throw invalidUrl(text);
  Object.assign(url, {
    port: port || null,
    host: ascii + (port ? `:${port}` : ''),
    hostname: ipv6 ? ascii.slice(1, -1) : ascii,
  });
  const rest = (colon < 0 ? '' : `/${name.slice(colon)}`) + (spilt ?? '') + text.slice(end);
  return ipv6 && rest[0] !== '/' ? `/${rest}` : rest;
}

/** @param {any} text @param {boolean} [parseQuery] @param {boolean} [slashesDenoteHost] @returns {Parts} */
function parse(text, parseQuery = false, slashesDenoteHost = false) {
  if (text instanceof Url) return text;
  /** @type {Parts} */
  const url = Reflect.construct(Url, []);
  let rest = checkType(text, 'url', 'string')
    .replace(/^[\0- \xa0\ufeff]+|(?<![\0- \xa0\ufeff])[\0- \xa0\ufeff]+$/g, '')
    .replace(/^[^?#]*/, (/** @type {string} */ start) => start.replaceAll('\\', '/'));
  const plainPath = !slashesDenoteHost && /^\/\/?(?!\/)[^#@\s]*$/.test(rest);
  url.protocol = /^[a-z0-9.+-]+:/i.exec(rest)?.[0].toLowerCase() ?? null;
  rest = rest.slice(url.protocol?.length);
  if (url.protocol !== 'javascript:' && !plainPath) {
    if (rest.startsWith('//') && (slashesDenoteHost || url.protocol || /^\/\/[^@/]+@[^@/]/.test(rest))) {
      url.slashes = true;
      rest = rest.slice(2);
    }
    if (url.slashes || (url.protocol && !SLASHED.includes(url.protocol))) rest = takeAuthority(url, rest);
    rest = rest.replace(UNSAFE, (/** @type {string} */ char) => percentEncode(char, char));
  }
  const [, pathname, search = null, hash = null] = /** @type {string[]} */ (/^([^?#]*)(\?[^#]*)?(#.*)?$/s.exec(rest));
  Object.assign(url, {
    hash,
    search,
    pathname: pathname || (url.hostname && SLASHED.includes(url.protocol) ? '/' : null),
  });
  url.query = parseQuery ? querystring.parse(search?.slice(1) ?? '') : (search?.slice(1) ?? null);
  url.path = (url.pathname ?? '') + (search ?? '') || null;
  url.href = format(url);
  return url;
}

/** @param {InstanceType<typeof URL>} url @param {Parts} options */
function formatStandard(url, { auth = true, fragment = true, search = true, unicode = false }) {
  const copy = new URL(url.href);
  if (!auth) copy.username = copy.password = '';
  if (!fragment) copy.hash = '';
  if (!search) copy.search = '';
  if (!unicode || !copy.hostname) return copy.href;
  const start = copy.href.indexOf(
    copy.host,
    copy.username || copy.password ? copy.href.indexOf('@') : copy.protocol.length,
  );
  return (
    copy.href.slice(0, start) +
    binding('text').domainToUnicode(copy.hostname) +
    copy.href.slice(start + copy.hostname.length)
  );
}

/** @param {string} prefix @param {string | null} [text] */
function prefixed(prefix, text) {
  return !text || text[0] === prefix ? (text ?? '') : prefix + text;
}

/** @param {any} url @param {object} [options] @returns {string} */
function format(url, options) {
  if (typeof url === 'string') return parse(url).href;
  if (typeof url !== 'object' || url === null) throw invalidType('urlObject', 'one of type object or string', url);
  if (url instanceof URL) return options ? formatStandard(url, checkObject(options, 'options')) : url.href;
  const protocol = url.protocol ? url.protocol.replace(/:?$/, ':') : '';
  const bare = url.hostname?.includes(':') && url.hostname[0] !== '[';
  const host =
    url.host || (url.hostname ? (bare ? `[${url.hostname}]` : url.hostname) + (url.port ? `:${url.port}` : '') : '');
  const auth = url.auth && host ? `${percentEncode(url.auth, ' "#$%&+,/;<=>?@[\\]^`{|}')}@` : '';
  const slashes = url.slashes || (host && SLASHED.includes(protocol));
  const pathname = (url.pathname || '').replaceAll('#', '%23').replaceAll('?', '%3F');
  const search = url.search || (typeof url.query === 'object' ? querystring.stringify(url.query) : '');
  const start = slashes
    ? `//${auth}${host}${prefixed('/', pathname)}`
    : (protocol === 'file:' ? '//' : '') + auth + host + pathname;
  return protocol + start + prefixed('?', search.replaceAll('#', '%23')) + prefixed('#', url.hash);
}

/** Settles `.` and `..`. A relative path keeps those that lead out of it. @param {string} path @param {boolean} rooted */
function withoutDots(path, rooted) {
  const given = path.split('/').slice(Number(path[0] === '/'));
  /** @type {string[]} */
  const kept = [];
  for (const segment of given) {
    if (segment === '..' && (rooted || (kept.length > 0 && kept.at(-1) !== '..'))) kept.pop();
    else if (segment !== '.') kept.push(segment);
  }
  if (given.at(-1) === '.' || given.at(-1) === '..') kept.push('');
  return (path[0] === '/' ? '/' : '') + kept.join('/');
}

/** @param {Parts} base @param {Parts} url @returns {Parts} */
function merge(base, url) {
  const { search, hash } = url;
  if (url.slashes && !url.protocol) return parse(format({ ...url, protocol: base.protocol }));
  if (url.protocol && url.protocol !== base.protocol) {
    const hostless = SLASHED.includes(url.protocol) && !url.host && url.protocol !== 'file:';
    if (!hostless) return url;
    const withHost = parse(url.href.replace(/:\/*/, '://'));
    return { ...withHost, pathname: withHost.pathname ?? '/' };
  }
  // Where no slashes mark a host, as in mailto: URLs, it is the first segment of the path.
  const hostInPath = base.protocol && !SLASHED.includes(base.protocol) && !base.slashes;
  const textOf = (/** @type {Parts} */ parts) =>
    (hostInPath && parts.host ? `${parts.auth ? `${parts.auth}@` : ''}${parts.host}` : '') + (parts.pathname ?? '');
  const [from, to] = [textOf(base), textOf(url)];
  if (url.host && !hostInPath) {
    const auth = url.auth ?? (url.host === base.host ? base.auth : null);
    return { ...url, auth, pathname: withoutDots(to, true) };
  }
  if (to === '') return { ...base, search: search ?? base.search, query: null, hash };
  const path =
    to[0] === '/' ? to : (from.slice(0, from.lastIndexOf('/') + 1) || (base.host && !hostInPath ? '/' : '')) + to;
  const pathname = withoutDots(path, path[0] === '/' || Boolean(hostInPath));
  return { ...(hostInPath ? { protocol: base.protocol } : base), pathname, search, query: null, hash };
}

/** @param {string | Parts} from @param {string | Parts} to */
function resolve(from, to) {
  return format(merge(parse(from, false, true), parse(to, false, true)));
}

/** @param {string | Parts} from @param {string | Parts} to */
function resolveObject(from, to) {
  if (!from) return to;
  const merged = merge(parse(from, false, true), parse(to, false, true));
  const url = parse(format(merged));
  // The text of a file: URL always has its two slashes.
  return url.protocol === 'file:' && !merged.slashes
    ? Object.assign(url, { slashes: null, host: null, hostname: null })
    : url;
}

module.exports = { Url, format, parse, resolve, resolveObject };
