// What `@opencode/plugin` is at run time, for a plugin that has no copy of its own. Most plugins
// use only `Plugin.define`, so each schema, with the megabytes behind it, loads on first use.
import { createRequire } from 'node:module';

export * as Plugin from './plugin.js';

/** @param {string} name @returns {any} */
function schema(name) {
  const entry = name === 'WebSearch' ? 'websearch' : name.replace(/\B[A-Z]/g, '-$&').toLowerCase();
  const real = () => createRequire(import.meta.filename)(`@opencode/schema/${entry}`)[name];
  return new Proxy({}, { get: (_, key) => real()[key], has: (_, key) => key in real() });
}

export const Agent = schema('Agent');
export const Artifact = schema('Artifact');
export const Command = schema('Command');
export const Connection = schema('Connection');
export const Credential = schema('Credential');
export const Integration = schema('Integration');
export const Location = schema('Location');
export const Mcp = schema('Mcp');
export const Model = schema('Model');
export const PersistentPty = schema('PersistentPty');
export const Provider = schema('Provider');
export const Reference = schema('Reference');
export const Rpc = schema('Rpc');
export const Skill = schema('Skill');
export const Tool = schema('Tool');
export const Vcs = schema('Vcs');
export const WebSearch = schema('WebSearch');
export const Worktree = schema('Worktree');
