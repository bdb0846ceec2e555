// The Bun global, which is also the module "bun".
const state = require('../internal/state.js');
const { defineLazy, lazyExports, lazyProxy } = require('../internal/lazy.js');
const { unsupportedNamespace } = require('../internal/unsupported.js');

const realm = binding('realm');
const consumers = () => require('../node/stream/consumers.js');
const process = require('../node/process.js');

/** @param {'parseJsonc' | 'parseToml' | 'parseYaml'} method */
function parser(method) {
  return (/** @type {unknown} */ text) => {
    try {
      return JSON.parse(binding('formats')[method](String(text)));
    } catch (error) {
      throw new SyntaxError(error.message);
    }
  };
}

/** @param {string} name */
function zlibFunction(name) {
  return (/** @type {unknown[]} */ ...args) => new Uint8Array(require('../node/zlib.js')[name](...args));
}

/** @param {string} specifier @param {string} directory */
function resolveSync(specifier, directory) {
  return realm.createRequire(require('../node/path.js').resolve(directory, 'index.js')).resolve(specifier);
}

const Bun = {
  version: process.versions.bun,
  revision: '0'.repeat(40),
  env: state.env,
  main: '',
  embeddedFiles: [],
  isMainThread: true,
  enableANSIColors: false,
  get argv() {
    return process.argv;
  },
  get cwd() {
    return state.directory;
  },
  nanoseconds: () => realm.now(),
  /** @param {number | Date} time */
  sleep: (time) =>
    new Promise((resolve) => setTimeout(resolve, time instanceof Date ? time.getTime() - Date.now() : time)),
  sleepSync: (/** @type {number} */ millis) => realm.sleep(Math.ceil(millis)),
  /** The JVM decides when to collect. */
  gc() {},
  allocUnsafe: (/** @type {number} */ size) => new Uint8Array(size),
  /** @param {unknown} first @param {unknown} second */
  deepEquals: (first, second, strict = false) =>
    require('../internal/deep-equal.js').deepEqual(first, second, strict ? 'strict' : 'defined'),
  stripANSI: (/** @type {string} */ text) => require('../internal/terminal-text.js').stripVTControlCharacters(text),
  resolveSync,
  resolve: async (/** @type {string} */ specifier, /** @type {string} */ directory) =>
    resolveSync(specifier, directory),
  deflateSync: zlibFunction('deflateRawSync'),
  inflateSync: zlibFunction('inflateRawSync'),
  gzipSync: zlibFunction('gzipSync'),
  gunzipSync: zlibFunction('gunzipSync'),
  readableStreamToArray: (/** @type {ReadableStream} */ stream) => Array.fromAsync(stream),
  readableStreamToArrayBuffer: (/** @type {ReadableStream} */ stream) => consumers().arrayBuffer(stream),
  readableStreamToBlob: (/** @type {ReadableStream} */ stream) => consumers().blob(stream),
  readableStreamToBytes: (/** @type {ReadableStream} */ stream) => consumers().bytes(stream),
  readableStreamToJSON: (/** @type {ReadableStream} */ stream) => consumers().json(stream),
  readableStreamToText: (/** @type {ReadableStream} */ stream) => consumers().text(stream),
  JSONC: { parse: parser('parseJsonc') },
  TOML: { parse: parser('parseToml') },
  YAML: { parse: parser('parseYaml'), stringify: unsupportedNamespace('Bun.YAML').stringify },
  semver: lazyProxy(() => require('./semver.js'), {}),
  ...lazyExports(() => require('../internal/inspect.js'), 'inspect'),
  ...lazyExports(() => require('../internal/terminal-text.js'), 'stringWidth'),
  ...lazyExports(() => require('../internal/which.js'), 'which'),
  ...lazyExports(() => require('../node/url.js'), 'fileURLToPath', 'pathToFileURL'),
  ...lazyExports(() => require('../web/fetch.js'), 'fetch'),
  ...lazyExports(() => require('./file.js'), 'file', 'write'),
  ...lazyExports(() => require('./glob.js'), 'Glob'),
  ...lazyExports(
    () => require('./hash.js'),
    'CryptoHasher',
    'MD5',
    'SHA1',
    'SHA224',
    'SHA256',
    'SHA384',
    'SHA512',
    'hash',
  ),
  ...lazyExports(() => require('./serve.js'), 'serve'),
  ...lazyExports(() => require('./shell.js'), '$'),
  ...lazyExports(() => require('./spawn.js'), 'spawn', 'spawnSync'),
  ...lazyExports(() => require('./utilities.js'), 'concatArrayBuffers', 'escapeHTML', 'randomUUIDv7'),
};

for (const [fd, name] of ['stdin', 'stdout', 'stderr'].entries()) defineLazy(Bun, name, () => require('./file.js').file(fd));

for (const name of ['CSRF', 'FFI', 'JSON5', 'JSONL', 'dns', 'markdown', 'password', 'redis', 's3', 'secrets', 'unsafe'])
  Reflect.set(Bun, name, unsupportedNamespace(`Bun.${name}`));

module.exports = Bun;
