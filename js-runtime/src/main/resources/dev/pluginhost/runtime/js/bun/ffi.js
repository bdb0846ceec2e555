// Native code cannot be called. Opening a library succeeds all the same, so that a package which does
// it on import still loads, and only the calls that need the library fail.
const { platform } = require('../internal/state.js');
const { unsupportedFunction } = require('../internal/unsupported.js');

binding('realm').nativeCode('bun:ffi');

/** @param {string} library @param {object} declarations */
function dlopen(library, declarations) {
  const file = require('../node/path.js').basename(String(library));
  const symbols = Object.keys(declarations).map((name) => [name, unsupportedFunction(`bun:ffi (${name} in ${file})`)]);
  return { symbols: Object.fromEntries(symbols), close() {} };
}

module.exports = {
  dlopen,
  /** Declarations are never read, so a type is just its name. */
  FFIType: new Proxy({}, { get: (_, name) => name }),
  suffix: { darwin: 'dylib', win32: 'dll' }[platform] ?? 'so',
};
