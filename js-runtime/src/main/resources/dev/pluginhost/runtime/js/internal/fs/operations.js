// All synchronous functions of node:fs, from which the callback and promise forms are derived.
const sync = require('./sync.js');
const { lazyExports } = require('../lazy.js');

/** @typedef {import('./calls.js').PathLike} PathLike */

const trees = () => require('./trees.js');

module.exports = {
  ...sync,
  /** @param {PathLike} directory @param {any} [options] */
  readdirSync: (directory, options) =>
    options?.recursive
      ? trees().descendantsSync(directory, options.withFileTypes)
      : sync.readdirSync(directory, options),
  /** @param {PathLike} directory @param {{recursive?: boolean}} [options] */
  rmdirSync: (directory, options) => (options?.recursive ? trees().rmdirTree(directory) : sync.rmdirSync(directory)),
  ...lazyExports(() => require('./glob.js'), 'globSync'),
  ...lazyExports(trees, 'cpSync', 'rmSync'),
  ...lazyExports(() => require('./dir.js'), 'opendirSync'),
};
