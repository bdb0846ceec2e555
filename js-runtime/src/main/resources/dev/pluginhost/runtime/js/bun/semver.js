const compare = require('library/semver/functions/compare.js');
const satisfies = require('library/semver/functions/satisfies.js');

const AS_BUN = { loose: true };

/**
 * Bun sorts `1.2` after every `1.2.x`.
 * @param {string} version
 */
function completed(version) {
  const [, major, minor = Number.MAX_SAFE_INTEGER] = /^v?(\d+)(?:\.(\d+))?$/.exec(version) ?? [];
  return major ? `${major}.${minor}.${Number.MAX_SAFE_INTEGER}` : String(version);
}

module.exports = {
  /** @param {string} first @param {string} second @returns {number} */
  order: (first, second) => compare(completed(first), completed(second), AS_BUN),
  /** @param {string} version @param {string} range @returns {boolean} */
  satisfies: (version, range) => satisfies(String(version), range, AS_BUN),
};
