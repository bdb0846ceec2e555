const path = require('./path.js');
const state = require('../internal/state.js');
const { URL } = require('../web/url.js');
const { lazyExports } = require('../internal/lazy.js');
const { percentEncode } = require('../internal/percent-encoding.js');

/** @param {string} code @param {string} message */
function invalid(code, message) {
  return require('../internal/errors.js').codedError(code, message, TypeError);
}

/**
 * @param {string | {protocol: string, hostname: string, pathname: string}} url
 * @param {{windows?: boolean} | null} [options]
 */
function fileURLToPath(url, options) {
  const windows = options?.windows ?? state.windows;
  if (typeof url !== 'string' && !url?.protocol)
    throw require('../internal/errors.js').invalidType('path', 'string or an instance of URL', url);
  const { protocol, hostname, pathname } = typeof url === 'string' ? new URL(url) : url;
  if (protocol !== 'file:') throw invalid('ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file');
  const lower = pathname.toLowerCase();
  if (lower.includes('%2f') || (windows && lower.includes('%5c'))) {
    throw invalid('ERR_INVALID_FILE_URL_PATH', 'File URL path must not include encoded / characters');
  }
  const decoded = decodeURIComponent(pathname);
  if (!windows) {
    if (hostname)
      throw invalid('ERR_INVALID_FILE_URL_HOST', `File URL host must be "localhost" or empty on ${state.platform}`);
    return decoded;
  }
  if (!hostname && !/^\/[a-z]:/i.test(decoded))
    throw invalid('ERR_INVALID_FILE_URL_PATH', 'File URL path must be absolute');
  return (hostname ? `//${hostname}${decoded}` : decoded.slice(1)).replaceAll('/', '\\');
}

/** @param {string} file @param {{windows?: boolean} | null} [options] */
function pathToFileURL(file, options) {
  const flavour = (options?.windows ?? state.windows) ? path.win32 : path.posix;
  let resolved = flavour.resolve(file).replaceAll(flavour.sep, '/');
  if (resolved.startsWith('//?/')) resolved = resolved.slice('//?/'.length).replace(/^UNC\//i, '//');
  if ((file.endsWith('/') || file.endsWith(flavour.sep)) && !resolved.endsWith('/')) resolved += '/';
  const prefix = resolved.startsWith('//') ? 'file:' : resolved[0] === '/' ? 'file://' : 'file:///';
  return new URL(prefix + percentEncode(resolved, ' %\\?#[]^|~'));
}

/** @param {InstanceType<typeof URL>} url */
function urlToHttpOptions(url) {
  const { protocol, hash, search, pathname, href, port, username, password } = url;
  return {
    ...url,
    protocol,
    hostname: url.hostname?.[0] === '[' ? url.hostname.slice(1, -1) : url.hostname,
    hash,
    search,
    pathname,
    path: `${pathname ?? ''}${search ?? ''}`,
    href,
    ...(port !== '' && { port: Number(port) }),
    ...((username || password) && { auth: `${decodeURIComponent(username)}:${decodeURIComponent(password)}` }),
  };
}

module.exports = {
  URL,
  URLSearchParams: require('../web/search-params.js').URLSearchParams,
  domainToASCII: (/** @type {string} */ domain) => binding('text').domainToAscii(domain) ?? '',
  domainToUnicode: (/** @type {string} */ domain) => binding('text').domainToUnicode(domain),
  fileURLToPath,
  pathToFileURL,
  urlToHttpOptions,
  ...lazyExports(() => require('../internal/legacy-url.js'), 'Url', 'parse', 'format', 'resolve', 'resolveObject'),
};
