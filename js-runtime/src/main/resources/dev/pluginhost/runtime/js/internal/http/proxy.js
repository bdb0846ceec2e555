const state = require('../state.js');
const { URL } = require('../../web/url.js');

/** @param {string} name */
function variable(name) {
  return state.env[name] || state.env[name.toUpperCase()] || '';
}

/** @param {{hostname: string, host: string}} url */
function isExempt({ hostname, host }) {
  if (['localhost', '127.0.0.1', '[::1]'].includes(hostname)) return true;
  return variable('no_proxy')
    .toLowerCase()
    .split(/[\s,]+/)
    .some((entry) => {
      const name = entry.replace(/^\*?\./, '');
      return (
        entry === '*' || (name !== '' && [hostname, host].some((each) => each === name || each.endsWith(`.${name}`)))
      );
    });
}

/**
 * The proxy that fetch is to use, by the variables that Bun honours.
 * @param {{protocol: string, hostname: string, host: string}} url
 * @param {string} [explicit]
 * @returns {InstanceType<typeof URL> | null}
 */
function proxyFor(url, explicit) {
  const setting = explicit || (isExempt(url) ? '' : variable(`${url.protocol.slice(0, -1)}_proxy`));
  if (!setting) return null;
  const proxy = new URL(setting.includes('://') ? setting : `http://${setting}`);
  if (proxy.protocol !== 'http:' || proxy.username)
    throw require('../unsupported.js').unsupported('A proxy that needs TLS, SOCKS or a login');
  return proxy;
}

module.exports = { proxyFor };
