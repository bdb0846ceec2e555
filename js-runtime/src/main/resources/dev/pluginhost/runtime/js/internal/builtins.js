// Each realm's instances of the modules that builtins.txt lists.
const realm = binding('realm');

/** @type {Map<string, any>} */
const instances = new Map();

/** @param {string} specifier @returns {any} the module's exports, or undefined if it is not built in */
function builtin(specifier) {
  const name = realm.resolveBuiltin(specifier);
  if (name === null) return undefined;
  if (!instances.has(name)) instances.set(name, instantiate(name));
  return instances.get(name);
}

/**
 * A missing export would fail the whole import, so each gets a stand-in that fails when called.
 * @param {string} name
 */
function instantiate(name) {
  const file = realm.builtinFile(name);
  const exported = file === null ? {} : require(`../${file}`);
  for (const member of realm.builtinExports(name).split(' ')) {
    if (!(member in exported)) {
      exported[member] = require('./unsupported.js').unsupportedFunction(`${name === 'bun' ? 'Bun' : name}.${member}`);
    }
  }
  return exported;
}

module.exports = { builtin };
