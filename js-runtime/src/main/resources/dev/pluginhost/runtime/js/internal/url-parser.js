// The parser of the WHATWG URL Standard. It cuts the input at its delimiters instead of running the
// standard's state machine, which would be slow here.
const { percentDecode, percentEncode } = require('./percent-encoding.js');

/**
 * @typedef {object} UrlRecord
 * @property {string} scheme
 * @property {string} username
 * @property {string} password
 * @property {string | null} host
 * @property {string} port
 * @property {string} path
 * @property {boolean} opaque whether the path is one piece of text, as in `mailto:` URLs
 * @property {string | null} query
 * @property {string | null} fragment
 */

/** The special schemes and their default ports. */
const SPECIAL = new Map(Object.entries({ http: '80', https: '443', ws: '80', wss: '443', ftp: '21', file: '' }));
const PATH_RESERVED = ' "#<>?`{}';
const USER_RESERVED = `${PATH_RESERVED}/:;=@[\\]^|`;

/** @param {string} text @param {string} delimiter @returns {[string, string | null]} */
function cut(text, delimiter) {
  const index = text.indexOf(delimiter);
  return index < 0 ? [text, null] : [text.slice(0, index), text.slice(index + 1)];
}

/** @param {string[]} labels */
function parseIpv4(labels) {
  const numbers = labels.map((label) => {
    if (!/^(0x[0-9a-f]*|0[0-7]*|[1-9]\d*)$/.test(label)) return NaN;
    return label.startsWith('0x') ? parseInt(label.slice(2) || '0', 16) : parseInt(label, label[0] === '0' ? 8 : 10);
  });
  const last = numbers.pop() ?? NaN;
  if (numbers.length > 3 || !numbers.every((number) => number < 256) || !(last < 256 ** (4 - numbers.length)))
    return null;
  const address = numbers.reduce((sum, number, index) => sum + number * 256 ** (3 - index), last);
  return [24, 16, 8, 0].map((shift) => (address >>> shift) & 255).join('.');
}

/** @param {string} input @param {string} scheme @returns {string | null} null if it is invalid */
function parseHost(input, scheme) {
  if (input[0] === '[') {
    const address = input.endsWith(']') && binding('text').normalizeIpv6(input.slice(1, -1));
    return address ? `[${address}]` : null;
  }
  if (!SPECIAL.has(scheme)) return /[\0 #/:<>?@[\\\]^|]/.test(input) ? null : percentEncode(input, '');
  if (scheme === 'file' && (input === '' || input.toLowerCase() === 'localhost')) return '';
  const decoded = percentDecode(input);
  const domain = /[^ -~]/.test(decoded) ? binding('text').domainToAscii(decoded) : decoded.toLowerCase();
  if (!domain || /[^!-~]|[#%/:<>?@[\\\]^|]/.test(domain)) return null;
  const labels = domain.replace(/\.$/, '').split('.');
  if (scheme === 'file' && domain === 'localhost') return '';
  return /^(\d+|0x[0-9a-f]*)$/.test(labels[labels.length - 1]) ? parseIpv4(labels) : domain;
}

/** @param {string} input @param {string} scheme @returns {string | null} null if it is invalid */
function parsePort(input, scheme) {
  if (input === '') return '';
  if (!/^\d+$/.test(input) || Number(input) > 65535 || scheme === 'file') return null;
  return String(Number(input)) === SPECIAL.get(scheme) ? '' : String(Number(input));
}

/** @param {string} input @returns {[host: string, port: string]} */
function splitPort(input) {
  const colon = input.indexOf(':', input.lastIndexOf(']') + 1);
  return colon < 0 ? [input, ''] : [input.slice(0, colon), input.slice(colon + 1)];
}

/** @param {UrlRecord} url @param {string} authority @returns {boolean} whether it is valid */
function parseAuthority(url, authority) {
  const at = authority.lastIndexOf('@');
  const [username, password] = cut(authority.slice(0, Math.max(at, 0)), ':');
  const [name, number] = splitPort(authority.slice(at + 1));
  const [host, port] = [parseHost(name, url.scheme), parsePort(number, url.scheme)];
  if (
    host === null ||
    port === null ||
    (name === '' && authority !== '') ||
    (url.scheme === 'file' && name !== authority)
  )
    return false;
  Object.assign(url, { host, port, username: encodeUser(username), password: encodeUser(password ?? '') });
  return true;
}

/** @param {string} segment */
function isDrive(segment) {
  return segment.length === 2 && (segment[1] === ':' || segment[1] === '|') && /[a-z]/i.test(segment[0]);
}

/** @param {string} input starts with a slash, or is empty @param {string} scheme */
function parsePath(input, scheme) {
  if (input === '') return SPECIAL.has(scheme) ? '/' : '';
  const given = percentEncode(input, PATH_RESERVED).split('/').slice(1);
  /** @type {string[]} */
  const kept = [];
  for (const [index, segment] of given.entries()) {
    const dots = segment.length > 6 ? '' : segment.toLowerCase().replaceAll('%2e', '.');
    if (dots === '..' && !(scheme === 'file' && kept.length === 1 && isDrive(kept[0]))) kept.pop();
    if (dots !== '.' && dots !== '..')
      kept.push(scheme === 'file' && kept.length === 0 && isDrive(segment) ? `${segment[0]}:` : segment);
    else if (index === given.length - 1) kept.push('');
  }
  return `/${kept.join('/')}`;
}

/** @param {string} text */
function encodeUser(text) {
  return percentEncode(text, USER_RESERVED);
}

/** @param {string} text @param {string} scheme */
function encodeQuery(text, scheme) {
  return percentEncode(text, SPECIAL.has(scheme) ? ` "#<>'` : ' "#<>');
}

/** @param {string} text */
function encodeFragment(text) {
  return percentEncode(text, ' "<>`');
}

/** @param {string} input */
function clean(input) {
  let [start, end] = [0, input.length];
  while (start < end && input[start] <= ' ') start++;
  while (start < end && input[end - 1] <= ' ') end--;
  return withoutBreaks(input.slice(start, end));
}

/** @param {string} text */
function withoutBreaks(text) {
  return text.replaceAll('\t', '').replaceAll('\n', '').replaceAll('\r', '');
}

/** @param {string} input @param {UrlRecord | null} base @returns {UrlRecord | null} null if it is invalid */
function parseUrl(input, base) {
  const [beforeFragment, fragment] = cut(clean(input), '#');
  const [beforeQuery, query] = cut(beforeFragment, '?');
  const named = /^[a-z][a-z0-9+.-]*(?=:)/i.exec(beforeQuery)?.[0].toLowerCase();
  const scheme = named ?? base?.scheme;
  if (scheme === undefined) return null;
  const special = SPECIAL.has(scheme);
  const afterScheme = named ? beforeQuery.slice(named.length + 1) : beforeQuery;
  const rest = special ? afterScheme.replaceAll('\\', '/') : afterScheme;
  const parent = !named || (special && base?.scheme === scheme) ? base : null;
  if (parent?.opaque && (beforeFragment !== '' || fragment === null)) return null;

  /** @type {UrlRecord} */
  const url = {
    scheme,
    username: '',
    password: '',
    host: scheme === 'file' ? '' : null,
    port: '',
    path: '',
    opaque: false,
    query: query && encodeQuery(query, scheme),
    fragment: fragment && encodeFragment(fragment),
  };
  const needsHost = special && scheme !== 'file';
  if (rest.startsWith('//') || (needsHost && !parent)) {
    const [authority, path] = cut(needsHost ? rest.replace(/^\/+/, '') : rest.slice(2), '/');
    if (scheme === 'file' && isDrive(authority)) return { ...url, path: parsePath(rest.slice(1), scheme) };
    return parseAuthority(url, authority) ? { ...url, path: parsePath(path === null ? '' : `/${path}`, scheme) } : null;
  }
  if (parent) return { ...parent, ...resolveAgainst(parent, rest, url.query), fragment: url.fragment };
  if (special || rest[0] === '/') return { ...url, path: parsePath(rest[0] === '/' ? rest : `/${rest}`, scheme) };
  return { ...url, path: percentEncode(rest, ''), opaque: true };
}

/** @param {UrlRecord} base @param {string} path @param {string | null} query */
function resolveAgainst(base, path, query) {
  if (path === '') return { query: query ?? base.query };
  if (base.scheme === 'file') {
    // A path that names a drive starts afresh. Any other stays on the drive of its base.
    const [first, drive] = [path.split('/')[Number(path[0] === '/')], base.path.split('/')[1]];
    if (isDrive(first)) return { path: parsePath(path[0] === '/' ? path : `/${path}`, 'file'), query };
    if (isDrive(drive) && (path[0] === '/' || base.path.length === 3))
      return { path: parsePath(`/${drive}${path[0] === '/' ? '' : '/'}${path}`, 'file'), query };
  }
  const directory = path[0] === '/' ? '' : base.path.slice(0, base.path.lastIndexOf('/') + 1) || '/';
  return { path: parsePath(directory + path, base.scheme), query };
}

/** @param {UrlRecord} url */
function serializeUrl({ scheme, username, password, host, port, path, query, fragment }) {
  const user = username || password ? `${username}${password && `:${password}`}@` : '';
  const authority = host === null ? (path.startsWith('//') ? '/.' : '') : `//${user}${host}${port && `:${port}`}`;
  return `${scheme}:${authority}${path}${query === null ? '' : `?${query}`}${fragment === null ? '' : `#${fragment}`}`;
}

module.exports = {
  SPECIAL,
  encodeFragment,
  encodeQuery,
  encodeUser,
  parseHost,
  parsePath,
  parsePort,
  parseUrl,
  serializeUrl,
  splitPort,
  withoutBreaks,
};
