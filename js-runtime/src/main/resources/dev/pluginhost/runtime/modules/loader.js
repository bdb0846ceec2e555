// CommonJS, `import.meta`, and every kind of module that is not an ES module.

/**
 * @typedef {object} Loaded
 * @property {'ESM' | 'COMMONJS' | 'JSON' | 'TEXT' | 'ASSET' | 'ADDON'} format
 * @property {string} filename
 * @property {any} content the function of a CommonJS module, or else text
 *
 * @typedef {object} Host What the Java class ModuleLoader offers.
 * @property {(specifier: string, importer: string, mode: 'IMPORT' | 'REQUIRE') => string} resolve
 * @property {(id: string) => Loaded | null} load null for a built-in
 * @property {(id: string) => string | null} fileOf null unless it is a module's file
 * @property {(id: string) => any} requireEsModule null if it waits at its top level
 * @property {(name: string) => any} builtin
 * @property {(feature: string) => (...args: unknown[]) => never} unsupported
 *
 * @typedef {{id: string, filename: string, path: string, exports: any, loaded: boolean,
 *   parent: unknown, children: unknown[], paths: string[], require: Function}} Module
 */

/** @type {Host} */
let host;
/** @type {Record<string, Module>} */
const cache = Object.create(null);
/** What modules threw as they were imported. @type {Map<string, any>} */
const failures = new Map();

/** @param {string} file */
const nameStart = (file) => file.lastIndexOf(file[0] === '/' ? '/' : '\\') + 1;
/** Only a root keeps its separator. @param {string} file */
const dirname = (file) => file.slice(0, nameStart(file)).replace(/(?<!^|^[A-Za-z]:)[/\\]$/, '');

/** @param {string} code @param {string} message */
export function error(code, message) {
  return Object.assign(code === 'ERR_SYNTAX' ? new SyntaxError(message) : new Error(message), { code });
}

/** @param {string} id */
export const importModule = (id) => import(id);

/** Moves the type that an `import()` asks for into its specifier. @param {unknown} specifier @param {any} options */
function typed(specifier, options) {
  const type = (options?.with ?? options?.assert)?.type ?? 'json';
  return type === 'json' ? specifier : `${specifier}?type=${type}`;
}

/** @param {string} filename @param {Module} [parent] */
export function createRequire(filename, parent) {
  const importer = /[/\\]$/.test(filename) ? `${filename}index.js` : filename;

  /** @param {string} specifier @param {{paths?: string[]}} [options] */
  function find(specifier, options) {
    if (typeof specifier !== 'string') throw new TypeError('The name of a module must be a string');
    let failure;
    for (const from of options?.paths?.map((folder) => `${folder}/index.js`) ?? [importer]) {
      try {
        return host.resolve(specifier, from, 'REQUIRE');
      } catch (/** @type {any} */ thrown) {
        if (thrown.code !== 'ERR_MODULE_NOT_FOUND') throw thrown;
        failure = thrown;
      }
    }
    throw error('MODULE_NOT_FOUND', failure?.message ?? `Cannot find module '${specifier}'`);
  }

  /** @param {string} specifier @param {{paths?: string[]}} [options] */
  function resolve(specifier, options) {
    const id = find(specifier, options);
    return host.fileOf(id) ?? specifier;
  }

  /** @param {string} specifier */
  function require(specifier) {
    const id = find(specifier);
    if (cache[id]) return cache[id].exports;
    const loaded = host.load(id);
    return loaded ? run(id, loaded, parent).exports : host.builtin(id);
  }
  return Object.assign(require, { resolve, cache, extensions: {}, main: undefined });
}

/** @param {string} id @param {Loaded} loaded @param {Module} [parent] */
function run(id, { format, filename, content }, parent) {
  /** @type {Module} */
  const module = {
    id,
    filename,
    path: dirname(filename),
    exports: {},
    loaded: false,
    // Without a parent, many a library takes itself for the main program.
    parent: parent ?? {},
    children: [],
    paths: [],
    require: createRequire,
  };
  module.require = createRequire(filename, module);
  cache[id] = module;
  try {
    if (format === 'COMMONJS')
      content.call(module.exports, module.exports, module.require, module, filename, module.path);
    else if (format === 'ESM') module.exports = requireEsModule(id);
    else if (format === 'JSON') module.exports = JSON.parse(content);
    else if (format === 'ADDON')
      module.exports = addonStandIn(`The native addon ${filename.slice(nameStart(filename))}`);
    else module.exports = content;
  } catch (thrown) {
    delete cache[id];
    throw thrown;
  }
  module.loaded = true;
  return module;
}

/** @param {string} id */
function requireEsModule(id) {
  const namespace = host.requireEsModule(id);
  if (!namespace) throw error('ERR_REQUIRE_ASYNC_MODULE', `${id} has a top-level await, so it needs import()`);
  if ('module.exports' in namespace) return namespace['module.exports'];
  if (!('default' in namespace)) return namespace;
  // Compiled importers find the default export by this mark.
  const marked = Object.defineProperty(Object.create(null), '__esModule', { value: true });
  for (const name of Object.keys(namespace)) {
    if (name !== '__esModule') Object.defineProperty(marked, name, { get: () => namespace[name], enumerable: true });
  }
  return marked;
}

/**
 * Has every member, so that a package which wraps an addon loads, and fails when one is called.
 * @param {string} feature
 * @returns {any}
 */
function addonStandIn(feature) {
  const members = new Map();
  return new Proxy(host.unsupported(feature), {
    get(target, key) {
      if (typeof key === 'symbol' || key in target || key === 'then' || key === '__esModule')
        return Reflect.get(target, key);
      if (!members.has(key)) members.set(key, addonStandIn(feature));
      return members.get(key);
    },
  });
}

/** For where only an error's text can be passed on, which then has to say where it arose. @param {string} id */
export function failureAsText(id) {
  const thrown = failures.get(id);
  const frames = String(thrown?.stack).match(/(?<=^\s+)at .*:\d+:\d+\)?$/gm) ?? [];
  const place = frames.find((frame) => !/\$bundled|runtime:|<builtin>/.test(frame));
  return place ? Object.assign(new Error(`${thrown.message} (${place})`), { name: thrown.name }) : thrown;
}

/**
 * Runs a module that is about to be imported, unless it has run.
 * @param {string} id @param {Loaded} loaded
 * @returns {string[] | null} null if it threw
 */
export function exportNames(id, loaded) {
  let exports;
  try {
    ({ exports } = cache[id] ?? run(id, loaded));
  } catch (thrown) {
    failures.set(id, thrown);
    return null;
  }
  if (Object(exports) !== exports || Array.isArray(exports)) return [];
  return Object.getOwnPropertyNames(exports).filter((name) => {
    const skipped = name === 'default' || name === '__esModule' || !name.isWellFormed();
    return !skipped && canRead(exports, name);
  });
}

/** @param {object} object @param {string} name */
function canRead(object, name) {
  try {
    Reflect.get(object, name);
    return true;
  } catch {
    return false;
  }
}

/** @param {any} meta @param {string} path @param {string} url */
function describe(meta, path, url) {
  const dir = dirname(path);
  /** @param {string} specifier */
  const resolveSync = (specifier) => host.resolve(specifier, path, 'IMPORT');
  /** @param {string} specifier */
  function resolve(specifier) {
    if (/^\.{0,2}\//.test(specifier)) return new URL(specifier, url).href;
    const id = resolveSync(specifier);
    return host.fileOf(id) ? host.builtin('node:url').pathToFileURL(id).href : id;
  }
  const file = path.slice(nameStart(path));
  Object.assign(meta, { url, path, dir, file, filename: path, dirname: dir, main: false, resolve, resolveSync });
  Object.assign(meta, { require: createRequire(path), env: process.env });
}

/** The file of the nearest function on the stack that belongs to a loaded module. */
function callingFile() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, {
    prepareStackTrace: (/** @type {Error} */ _, /** @type {unknown} */ sites) => sites,
    stackTraceLimit: 4,
  });
  try {
    const sites = /** @type {any} */ (new Error().stack);
    return sites.map((/** @type {any} */ site) => host.fileOf(site.getFileName() ?? '')).find(Boolean);
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

/**
 * Bun gives ES modules these names too. As globals they clash with no module's own declaration.
 * @param {string} name @param {(file: string) => unknown} valueFor
 */
function definePerModule(name, valueFor) {
  Object.defineProperty(globalThis, name, {
    configurable: true,
    get() {
      const file = callingFile();
      return file && valueFor(file);
    },
    set(value) {
      Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
    },
  });
}

/** @param {Host} given */
export function install(given) {
  host = given;
  Object.defineProperty(globalThis, '__pluginHostModules', {
    value: {
      describe,
      error,
      typed,
      builtin: (/** @type {string} */ name) => host.builtin(name),
      exportsOf: (/** @type {string} */ id) => cache[id].exports,
      failureOf: (/** @type {string} */ id) => failures.get(id),
      defaultOf: (/** @type {any} */ exports) =>
        exports?.__esModule && 'default' in exports ? exports.default : exports,
    },
  });
  definePerModule('require', createRequire);
  definePerModule('__filename', (file) => file);
  definePerModule('__dirname', dirname);
}
