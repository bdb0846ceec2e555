// Imports a plugin's module and tells by its exports which API it is written for.
import { emptyPlugin } from './empty-plugin.js';

/** @import { Adapted, Setup } from './types.js' */

/** @param {string} id @param {string[]} patterns in which `*` stands for any text */
function isSwitchedOff(id, patterns) {
  const literal = (/** @type {string} */ part) => part.replace(/[^\w]/g, '\\$&');
  return patterns.some((pattern) => new RegExp(`^${pattern.split('*').map(literal).join('.*')}$`).test(id));
}

/** @param {Setup} setup @returns {Promise<{plugin: Adapted, declaredId?: string}>} */
export async function loadPlugin(setup) {
  const exported = await import(setup.entry);
  if (setup.toolsFile) return { plugin: await (await import('./v1/tools.js')).adaptToolsFile(exported, setup) };

  const main = exported.default;
  const entry = ['server', 'setup', 'effect'].find((name) => typeof main?.[name] === 'function');
  if (!entry) return { plugin: await (await import('./v1/plugin.js')).adaptExports(exported, setup) };

  const declaredId = typeof main.id === 'string' ? main.id : undefined;
  if (declaredId && isSwitchedOff(declaredId, setup.switchedOff)) return { plugin: emptyPlugin(), declaredId };
  // A plugin that has both APIs offers the same through each, so only one is run.
  if (entry === 'server') {
    const { adaptExports } = await import('./v1/plugin.js');
    return { plugin: await adaptExports({ server: main.server.bind(main) }, setup), declaredId };
  }
  const { adaptPlugin } = await import('./v2/plugin.js');
  const { promiseStyle, effectStyle } = await import('./v2/styles.js');
  return { plugin: await adaptPlugin(main, setup, entry === 'setup' ? promiseStyle : effectStyle(setup.entry)), declaredId };
}
