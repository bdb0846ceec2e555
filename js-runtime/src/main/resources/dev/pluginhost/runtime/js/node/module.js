const { unsupportedFunction } = require('../internal/unsupported.js');

const realm = binding('realm');

/** @param {string | URL} filename */
function createRequire(filename) {
  const text = String(filename);
  const file = text.startsWith('file:') ? require('./url.js').fileURLToPath(text) : text;
  if (!require('./path.js').isAbsolute(file)) throw require('../internal/errors.js').invalidValue('filename', text);
  return realm.createRequire(file);
}

/** The loader is not written in terms of this class, so it cannot be instantiated or patched. */
const Module = unsupportedFunction('node:module.Module');

module.exports = Object.assign(Module, {
  Module,
  builtinModules: realm.builtinNames().map((name) => {
    const bare = name.slice('node:'.length);
    return realm.resolveBuiltin(bare) === name ? bare : name;
  }),
  createRequire,
  /** The engine has a cache of its own, so this answers as Node does when its cache is disabled. */
  enableCompileCache: () => ({ status: 3 }),
  globalPaths: [],
  isBuiltin: (/** @type {string} */ specifier) => realm.resolveBuiltin(specifier) !== null,
});
