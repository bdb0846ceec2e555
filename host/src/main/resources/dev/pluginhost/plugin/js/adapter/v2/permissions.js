// What OpenCode 2 would ask permission for, given a call with the names and arguments of 1.x.
import { load } from '../lazy.js';

/** @import { Call } from '../calls.js' */
/** @import { Project } from '../types.js' */

/** For each built-in tool, its action and the argument that is its resource. */
const BUILT_IN = new Map([
  ['bash', ['shell', 'command']],
  ['read', ['read', 'filePath']],
  ['edit', ['edit', 'filePath']],
  ['write', ['edit', 'filePath']],
  ['patch', ['edit']],
  ['apply_patch', ['edit']],
  ['glob', ['glob', 'pattern']],
  ['grep', ['grep', 'pattern']],
  ['webfetch', ['webfetch', 'url']],
  ['websearch', ['websearch', 'query']],
  ['skill', ['skill', 'name']],
  ['task', ['subagent', 'subagent_type']],
]);

/** @param {Call} call @param {Project} project @returns {{action: string, resources: string[]}} */
export function permissionFor({ tool, args }, project) {
  if (tool === 'read_mcp_resource') return { action: 'read', resources: [`mcp:${args.server}:${args.uri}`] };
  if (tool === 'get_mcp_prompt') return { action: 'prompt', resources: [args.plugin ? `plugin:${args.plugin}:${args.name}` : `mcp:${args.server}:${args.name}`] };
  const [action, argument] = BUILT_IN.get(tool) ?? [tool];
  const resource = argument && args?.[argument];
  if (typeof resource !== 'string') return { action, resources: ['*'] };
  return { action, resources: [argument === 'filePath' ? fileResource(resource, project) : resource] };
}

/** A file of the project is named from its directory, and any other in full. @param {string} file @param {Project} project */
function fileResource(file, { paths: { directory, worktree } }) {
  const path = load('node:path');
  const absolute = path.resolve(directory, file);
  const inside = path.join(absolute, path.sep).startsWith(path.join(worktree, path.sep));
  return (inside ? path.relative(directory, absolute) || '.' : absolute).replaceAll(path.sep, '/');
}
