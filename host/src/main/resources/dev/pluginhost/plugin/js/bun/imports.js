// Has the host watch the plugin's own files. Bun tells of no import before it happens, so the files are read ahead of it.
import { readFileSync, realpathSync } from 'node:fs';
import Module from 'node:module';
import path from 'node:path';
import { ask } from './host.js';
import { BUNDLED, isFallback, loaderOf, resolve } from './packages.js';

const { Bun } = /** @type {any} */ (globalThis);
const SCRIPT = /\.[cm]?[jt]sx?$/;
const EXTENSIONS = ['.tsx', '.ts', '.mts', '.jsx', '.js', '.mjs', '.cjs', '.cts', '.json'];

/** @type {Set<string>} */
const watched = new Set();

/** Installed packages are not edited, and have too many files to watch. @param {string} file */
const isOwn = (file) => path.isAbsolute(file) && !file.includes('node_modules') && !file.startsWith(BUNDLED);

/** @param {string[]} files */
function watch(files) {
  const paths = files.filter((file) => !watched.has(file) && isOwn(file));
  for (const file of paths) watched.add(file);
  if (paths.length) ask('WATCH', { paths });
}

/** Catches up with imports whose specifier was computed. */
export const watchLoadedFiles = () => watch(Object.keys(/** @type {any} */ (Module)._cache));

/** @param {string} file @returns {{path: string, kind: string}[]} */
function importsOf(file) {
  try {
    const loader = loaderOf(file);
    const code = readFileSync(file, 'utf8').replace(/^#!.*/, '');
    return new Bun.Transpiler({ loader, trimUnusedImports: loader.startsWith('ts') }).scanImports(code);
  } catch {
    // Importing it will say what is wrong.
    return [];
  }
}

/** Watches the files that would answer an import which now fails. @param {string} target */
export function watchMissing(target) {
  const stems = [target, target.replace(SCRIPT, ''), path.join(target, 'index')];
  watch([target, ...stems.flatMap((stem) => EXTENSIONS.map((extension) => stem + extension))]);
}

/**
 * Follows the imports of the plugin's own files, before any of them runs.
 * @param {string} entry @returns {Map<string, Set<string>>} by file, what it imports that no `node_modules` above it holds
 */
export function followImports(entry) {
  const lacking = new Map();
  const files = new Set([realpathSync(entry)]);
  for (const file of files) {
    watch([file]);
    for (const { path: specifier, kind } of SCRIPT.test(file) ? importsOf(file) : []) {
      const found = resolve(specifier, path.dirname(file));
      if (specifier.startsWith('.') || path.isAbsolute(specifier)) {
        if (found) files.add(found);
        else watchMissing(path.resolve(path.dirname(file), specifier));
      } else if (found && isOwn(found)) {
        files.add(found);
      } else if ((!found || isFallback(found)) && !kind.startsWith('require')) {
        lacking.set(file, (lacking.get(file) ?? new Set()).add(specifier));
      }
    }
  }
  return lacking;
}
