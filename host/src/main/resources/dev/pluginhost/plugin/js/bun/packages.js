// Gives a plugin the packages that OpenCode would, as the Java class PluginPackages does on GraalJS.
// Bun has no hook for an `import` that it cannot resolve, and ignores `exports` in NODE_PATH. So that
// is the last resort, and the plugin's own files get a path in place of each such specifier.
import { readFileSync, realpathSync } from 'node:fs';
import Module from 'node:module';
import path from 'node:path';
import { ask } from './host.js';

const { Bun } = /** @type {any} */ (globalThis);
const PACKAGE_NAME = /^(@[\w.-]+\/)?\w[\w.-]*(?=\/|$)/;
const IMPORT = /\b(from\s*|import\s*(\(\s*)?)(['"`])([^'"`\s]+)\3/g;
const ES_MODULE_SYNTAX = /(^|[;}])\s*(export|import)[\s{*]/m;
const BUNDLED_PACKAGES = ['@opencode-ai/plugin', '@opencode/plugin', 'zod'];
const SUPPLY = '__pluginHostSupply';
const FALLBACKS = String(process.env.NODE_PATH).split(path.delimiter).map((folder) => realpathSync(folder));

export const BUNDLED = path.dirname(import.meta.dirname);

/** @type {string[]} */
let declared = [];
/** The host's answers, by package. @type {Map<string, {folder?: string}>} */
const supplied = new Map();

/** @param {string} file */
export const isFallback = (file) => FALLBACKS.some((folder) => file.startsWith(folder));

/** @param {string} file @returns {string} */
export const loaderOf = (file) => (/\.[cm]?ts$/.test(file) ? 'ts' : file.endsWith('.tsx') ? 'tsx' : 'jsx');

/** @param {string} specifier @param {string} folder @returns {string | undefined} */
export function resolve(specifier, folder) {
  try {
    return Bun.resolveSync(specifier, folder);
  } catch {
    return undefined;
  }
}

/** The `node_modules` folder that has a package. It may wait for an install, and throws if that fails. @param {string} specifier */
function modulesFor(specifier) {
  const name = PACKAGE_NAME.exec(specifier)?.[0];
  if (!name) return undefined;
  if (BUNDLED_PACKAGES.includes(name) && !declared.includes(name)) return FALLBACKS[0];
  const answer = supplied.get(name) ?? ask('PACKAGE', { name });
  if (answer.error) throw Object.assign(new Error(answer.error), { code: 'ERR_MODULE_NOT_FOUND' });
  supplied.set(name, answer);
  return answer.folder && path.resolve(answer.folder, name.startsWith('@') ? '../..' : '..');
}

/** The file for an import, or else the specifier, so that Bun says what is missing. @param {string} specifier */
function supply(specifier) {
  const modules = modulesFor(specifier);
  return (modules && resolve(specifier, path.dirname(modules))) ?? specifier;
}

/** An `import()` gets its package when it runs. Lines stay where they are. @param {string} code @param {Set<string>} lacking */
function withPaths(code, lacking) {
  return code.replace(IMPORT, (whole, start, isCall, quote, specifier) => {
    if (!lacking.has(specifier)) return whole;
    return start + (isCall ? `${SUPPLY}(${quote}${specifier}${quote})` : JSON.stringify(supply(specifier)));
  });
}

/** @param {Map<string, Set<string>>} lacking */
function supplyToImport(lacking) {
  // Bun takes whatever a plugin of its own loads for an ES module.
  const files = [...lacking.keys()].filter((file) => ES_MODULE_SYNTAX.test(readFileSync(file, 'utf8')));
  if (!files.length) return;
  Object.defineProperty(globalThis, SUPPLY, { value: supply });
  const filter = new RegExp(`^(${files.map((file) => file.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|')})$`);
  const load = (/** @type {{path: string}} */ { path: file }) => ({
    loader: loaderOf(file),
    contents: withPaths(readFileSync(file, 'utf8'), lacking.get(file) ?? new Set()),
  });
  Bun.plugin({ name: 'plugin-host', setup: (/** @type {any} */ build) => build.onLoad({ filter }, load) });
}

/** Not by `Module._resolveFilename`, which in Bun 1.3 loses the importer. @param {(file: string) => void} onMissing */
function supplyToRequire(onMissing) {
  const original = Module.prototype.require;
  Module.prototype.require = function (/** @type {string} */ specifier) {
    const folder = path.dirname(this?.filename ?? '');
    const found = typeof specifier === 'string' ? resolve(specifier, folder) : String(specifier);
    if (!found && specifier.startsWith('.')) onMissing(path.resolve(folder, specifier));
    const modules = (!found || isFallback(found)) && !isFallback(folder) && modulesFor(specifier);
    return original.call(this, modules ? Module.createRequire(modules).resolve(specifier) : specifier);
  };
}

/**
 * @param {Map<string, Set<string>>} lacking by file, the specifiers to supply
 * @param {string[]} ofTheUser the packages in the user's `package.json`, which nothing bundled replaces
 * @param {(file: string) => void} onMissing told of a path that a `require` names in vain
 */
export function supplyPackages(lacking, ofTheUser, onMissing) {
  declared = ofTheUser;
  supplyToImport(lacking);
  supplyToRequire(onMissing);
}
