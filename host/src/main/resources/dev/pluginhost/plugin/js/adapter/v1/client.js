// The `client` of the 1.x API: OpenCode's SDK, as far as a host without a chat loop can answer it.
import { AGENT, say, sessions, unavailable, unknownList } from '../calls.js';
import { copy, log, request, stringify } from '../host.js';
import { textOf } from '../results.js';

/** @import { Adapted, Json, Project, Setup } from '../types.js' */

const NOT_FOUND = Symbol('not found');

/** @param {Project} project */
export const projectInfo = ({ id, git, paths }) => ({ id, worktree: paths.worktree, ...(git && { vcs: 'git' }), time: { created: 0, updated: 0 }, sandboxes: [] });

/** @param {Project} project @param {string} id */
export function sessionInfo(project, id) {
  const created = sessions.get(id);
  if (created === undefined) return undefined;
  return { id, projectID: project.id, directory: project.paths.directory, title: 'MCP session', version: '1', time: { created, updated: created } };
}

// The SDK takes `{path: {id}, body}`, and its newer form the same fields side by side.
const bodyOf = (/** @type {Json} */ options) => options.body ?? options;
const sessionOf = (/** @type {Json} */ options) => options.path?.id ?? options.path?.sessionID ?? options.sessionID;

/** @param {string} name */
const promptAs = (name) => (/** @type {Json} */ options) => {
  const { parts = [], noReply } = bodyOf(options);
  say(name, sessionOf(options), textOf(parts), !noReply);
  return { info: { id: `msg_${Date.now()}`, sessionID: sessionOf(options), role: 'user', agent: AGENT }, parts };
};

/** @param {Setup} setup @param {Adapted} plugin @param {{config: Json}} state @returns {Record<string, (options: Json) => unknown>} */
function answers(setup, plugin, state) {
  const { project } = setup;
  return {
    'app.log'(options) {
      const { level, service, message, extra } = bodyOf(options);
      log(level, [service && `${service}:`, message, extra && stringify(extra)].filter(Boolean).join(' '));
      return true;
    },
    'tui.showToast'(options) {
      const { title, message, variant } = bodyOf(options);
      log(variant === 'error' || variant === 'warning' ? 'warn' : 'info', title ? `${title}: ${message}` : String(message));
      return true;
    },
    async 'config.get'() {
      const { definitionsOf } = await import('../project/definitions.js');
      const [agent, command] = await Promise.all([definitionsOf('agent', setup.config, state.config), definitionsOf('command', setup.config, state.config)]);
      return copy({ ...state.config, agent, command });
    },
    'app.agents': async () => copy(await (await import('../project/agents.js')).agentsOfV1(setup.config, state.config)),
    'command.list': async () => copy(await (await import('../project/commands.js')).commandsOf(setup.config, state.config)),
    async 'vcs.get'() {
      const branches = await (await import('../project/vcs.js')).branchesOf(project);
      return copy({ branch: branches.current, default_branch: branches.default });
    },
    'project.current': () => projectInfo(project),
    'project.list': () => [projectInfo(project)],
    'path.get': () => ({ ...project.paths }),
    'mcp.status': () => request('servers'),
    'tool.ids': () => [...plugin.tools.keys()],
    'session.get': (options) => sessionInfo(project, sessionOf(options)) ?? NOT_FOUND,
    'session.list': () => [...sessions.keys()].map((id) => sessionInfo(project, id)),
    'session.prompt': promptAs('client.session.prompt'),
    'session.promptAsync': promptAs('client.session.promptAsync'),
    'session.messages': () => unknownList('client.session.messages', []),
    'config.providers': () => unknownList('client.config.providers', { providers: [], default: {} }),
    'provider.list': () => unknownList('client.provider.list', { all: [], default: {}, connected: [] }),
    // These are empty in truth: the host has no subagents, to-dos, language servers or formatters.
    'session.todo': () => [],
    'session.children': () => [],
    'session.status': () => ({}),
    'lsp.status': () => [],
    'formatter.status': () => [],
  };
}

/** @param {Setup} setup @param {Adapted} plugin @param {{config: Json}} state @returns {any} */
export function createClient(setup, plugin, state) {
  const known = answers(setup, plugin, state);
  return namespace('', async (method, options = {}) => {
    if (!Object.hasOwn(known, method)) throw unavailable(`client.${method}`);
    const data = await known[method](options);
    if (data !== NOT_FOUND) return { data, response: { ok: true, status: 200 } };
    const error = { name: 'NotFoundError', data: { message: `Session not found: ${sessionOf(options)}` } };
    if (options.throwOnError) throw error;
    return { error, response: { ok: false, status: 404 } };
  });
}

/** The SDK's groups of methods. Any name in one can be called, so that it can fail by name. */
const GROUPS = /^(app|auth|command|config|event|experimental|file|find|formatter|global|instance|lsp|mcp|part|path|permission|project|provider|pty|question|session|tool|tui|vcs|worktree|mcp\.auth|provider\.oauth|tui\.control)$/;

/** @param {string} prefix @param {(method: string, options?: Json) => Promise<unknown>} invoke @returns {any} */
function namespace(prefix, invoke) {
  return new Proxy(/** @type {Record<string | symbol, unknown>} */ ({}), {
    get(members, key) {
      // Private fields and protocols such as `then` must stay absent, since plugins test for them.
      if (typeof key === 'symbol' || key in members || /^(_|then$|toJSON$)/.test(key)) return members[key];
      const name = prefix + key;
      if (GROUPS.test(name)) members[key] = namespace(`${name}.`, invoke);
      else if (prefix || key.startsWith('post')) members[key] = (/** @type {Json} */ options) => invoke(name, options);
      return members[key];
    },
  });
}
