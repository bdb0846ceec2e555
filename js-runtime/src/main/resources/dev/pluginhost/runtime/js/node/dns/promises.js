const { addressError, isIP } = require('../../internal/net/address.js');
const { held } = require('../../internal/loop.js');

/** @param {string} host @param {number | {family?: number, all?: boolean}} [options] */
async function lookup(host, options = {}) {
  const { family = 0, all = false } = typeof options === 'number' ? { family: options } : options;
  const addresses = await held(binding('sockets').lookup(host)).catch(() => []);
  const found = addresses
    .map((address) => ({ address, family: isIP(address) }))
    .filter((each) => !family || each.family === family);
  if (found.length === 0) throw addressError({ code: 'ENOTFOUND' }, 'getaddrinfo', { host });
  return all ? found : found[0];
}

module.exports = { lookup };
