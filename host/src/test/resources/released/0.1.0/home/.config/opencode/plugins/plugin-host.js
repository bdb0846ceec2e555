// plugin-host bridge, format 1. "plugin-host install opencode" wrote this file, and
// "plugin-host uninstall opencode" removes it. It only loads the bridge from the installed program.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const PROGRAM = "/srv/ada/.local/share/plugin-host/program";

/** @param {string} adapter */
async function load(adapter) {
  try {
    const { build, java } = JSON.parse(await readFile(join(PROGRAM, 'installed.json'), 'utf8'));
    const { start } = await import(pathToFileURL(join(PROGRAM, build, adapter)).href);
    return (/** @type {unknown} */ context) => start(context, { java, argumentFile: join(PROGRAM, 'launch.args') });
  } catch (error) {
    const message = `plugin-host is missing from ${PROGRAM}, so OpenCode runs its MCP servers itself. Run "plugin-host install opencode" again`;
    console.warn(message);
    throw new Error(message, { cause: error });
  }
}

export default {
  id: 'plugin-host',
  server: async (/** @type {unknown} */ input) => (await load('opencode1.mjs'))(input),
  // OpenCode 1 calls this too, with a context that has no "mcp".
  setup: async (/** @type {{mcp?: unknown}} */ context) => context.mcp && (await load('opencode2.mjs'))(context),
};
