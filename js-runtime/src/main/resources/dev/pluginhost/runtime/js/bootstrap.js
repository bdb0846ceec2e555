// The first script of every realm. Its exports are the hooks that the Java class Bridge calls.

/** @type {Bindings['realm']} */
let realm;
/** @type {Map<string, {exports: any}>} */
const modules = new Map();
/** @type {Map<string, unknown>} */
const bindings = new Map();

/** The packages that the bundled libraries ask for, and what answers for them here. */
const LIBRARY_DEPENDENCIES = new Map([
  ['abort-controller', 'web/abort.js'],
  ['buffer', 'node/buffer.js'],
  ['events', 'node/events.js'],
  ['process/', 'node/process.js'],
  ['string_decoder/', 'node/string_decoder.js'],
]);

/** @param {string} specifier @param {string} importer */
function resolve(specifier, importer) {
  if (specifier[0] !== '.') return LIBRARY_DEPENDENCIES.get(specifier) ?? specifier;
  const segments = importer.split('/').slice(0, -1);
  for (const segment of specifier.split('/')) {
    if (segment === '..') segments.pop();
    else if (segment !== '.') segments.push(segment);
  }
  return segments.join('/') + (specifier.endsWith('.js') ? '' : '.js');
}

/** @param {string} name */
function openBinding(name) {
  if (!bindings.has(name)) bindings.set(name, realm.open(name));
  return bindings.get(name);
}

/**
 * Runs one of the runtime's scripts, once.
 * @param {string} path
 */
function load(path) {
  let loaded = modules.get(path);
  if (loaded) return loaded.exports;
  loaded = { exports: {} };
  modules.set(path, loaded);
  try {
    const requireFromHere = (/** @type {string} */ specifier) => load(resolve(specifier, path));
    realm.compile(path)(loaded, loaded.exports, requireFromHere, openBinding);
  } catch (error) {
    modules.delete(path);
    throw error;
  }
  return loaded.exports;
}

/** @param {Bindings['realm']} realmBinding */
exports.boot = (realmBinding) => {
  realm = realmBinding;
  bindings.set('realm', realm);
  load('internal/globals.js');
};

/** @param {string} specifier */
exports.builtin = (specifier) => load('internal/builtins.js').builtin(specifier);

/** @param {string} feature */
exports.unsupported = (feature) => load('internal/unsupported.js').unsupportedFunction(feature);

exports.runTicks = () => load('internal/loop.js').runTicks();

/**
 * @param {() => unknown} start
 * @param {(value: unknown) => void} fulfilled
 * @param {(reason: unknown) => void} rejected
 */
exports.observe = async (start, fulfilled, rejected) => {
  try {
    fulfilled(await start());
  } catch (error) {
    rejected(error);
  }
};

/** @param {any} thrown @returns {{name: string, message: string, stack: string}} */
exports.describe = (thrown) => {
  try {
    const message = typeof thrown === 'string' ? thrown : thrown?.message;
    if (typeof message !== 'string') return exports.describe(load('internal/inspect.js').inspect(thrown));
    const name = String(thrown.name ?? 'Error');
    return { name, message, stack: String(thrown.stack ?? `${name}: ${message}`) };
  } catch {
    return exports.describe('A value that cannot be read was thrown');
  }
};

/** @param {any} javaBuffer */
exports.bytes = (javaBuffer) => new Uint8Array(new Uint8Array(new ArrayBuffer(javaBuffer)));

/** @param {unknown[]} items */
exports.array = (items) => Array.prototype.slice.call(items);

/** @param {any[]} keysAndValues */
exports.object = (keysAndValues) => {
  /** @type {Record<string, unknown>} */
  const object = {};
  for (let i = 0, end = keysAndValues.length; i < end; i += 2) object[keysAndValues[i]] = keysAndValues[i + 1];
  return object;
};

exports.nothing = () => null;

exports.deferred = () => Promise.withResolvers();

/** @param {string} code @param {string} message */
exports.error = (code, message) =>
  Object.assign(code === 'ERR_INVALID_ARG_TYPE' ? new TypeError(message) : new Error(message), { code });

/** @param {Error} error */
exports.raise = (error) => {
  throw error;
};
