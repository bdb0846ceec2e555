const realm = binding('realm');

/** Marks a stand-in, for the compatibility table. */
const UNSUPPORTED = Symbol.for('pluginhost.unsupported');

/**
 * Tells the embedder, since scripts often swallow errors, and returns the error to throw.
 * @param {string} feature
 */
function unsupported(feature) {
  realm.unsupported(feature);
  return Object.assign(new Error(`${feature} is not supported by this JavaScript runtime`), {
    code: 'ERR_UNSUPPORTED',
  });
}

/**
 * A function or class that can be imported and extended, but fails when called.
 * @param {string} feature
 * @returns {any}
 */
function unsupportedFunction(feature) {
  function standIn() {
    throw unsupported(feature);
  }
  return Object.defineProperty(standIn, UNSUPPORTED, { value: true });
}

/**
 * An object, all of whose methods fail when called.
 * @param {string} feature
 * @returns {any}
 */
function unsupportedNamespace(feature) {
  return new Proxy(
    { [UNSUPPORTED]: true },
    {
      get: (marked, key) =>
        typeof key === 'symbol' || key === 'then' ? Reflect.get(marked, key) : unsupportedFunction(`${feature}.${key}`),
    },
  );
}

module.exports = { unsupported, unsupportedFunction, unsupportedNamespace };
