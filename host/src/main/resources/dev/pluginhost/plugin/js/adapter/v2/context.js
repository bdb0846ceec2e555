// The context that a 2.x plugin is given.
import { callOfSession, say, unavailable, unknownList } from '../calls.js';
import { copy, request } from '../host.js';
import { sessionInfo } from '../v1/client.js';
import { listEditor } from './editors.js';

/** @import { Json, Setup, Style } from '../types.js' */
/** @import { Registry } from './plugin.js' */
/** @typedef {Record<string, (...args: any[]) => unknown>} Methods */

/** The release of OpenCode whose API this follows. */
const API_VERSION = '2.2.5';
/** Domains that belong to OpenCode's chat loop and interface. They take registrations, to no effect. */
const FOREIGN = ['aisdk', 'credential', 'generate', 'integration', 'plugin', 'reference', 'rpc', 'shell', 'websearch', 'worktree'];

/** @param {Registry} registry @param {Setup} setup @param {Style} style */
export function createContext(registry, setup, style) {
  const { id, paths } = setup.project;
  const location = { directory: paths.directory, project: { id, directory: paths.worktree, canonical: paths.worktree } };
  const located = (/** @type {Json} */ data) => ({ location, data });

  /** Any method that `methods` lacks fails by name. @param {string} name @param {Methods} [methods] @returns {any} */
  function domain(name, methods = {}) {
    /** @type {Record<string | symbol, unknown>} */
    const members = {
      transform: (/** @type {any} */ edit) => style.register(() => registry.add(`${name}.transform`, edit)),
      hook: (/** @type {string} */ hook, /** @type {any} */ callback) => style.register(() => registry.add(`${name}.${hook}`, callback)),
      register: () => style.register(() => registry.add(`${name}.register`, () => {})),
      reload: () => style.lift(() => registry.rebuild(name)),
    };
    for (const [key, method] of Object.entries(methods)) members[key] = (/** @type {unknown[]} */ ...args) => style.lift(() => method(...args));
    return orLacking(name, members);
  }

  /** A member that is missing may be a method, or a group such as `vcs.branch`. @param {string} name @param {any} members @returns {any} */
  function orLacking(name, members) {
    const lacking = (/** @type {string} */ path) => orLacking(path, () => style.lift(() => Promise.reject(unavailable(path))));
    return new Proxy(members, { get: (_, key) => (typeof key === 'symbol' || key in members || /^(then|toJSON)$/.test(key) ? members[key] : lacking(`${name}.${key}`)) });
  }

  /** The project's agents after this plugin's transforms. */
  async function agents() {
    const { agentsOfV2, blankAgentOfV2 } = await import('../project/agents.js');
    const all = await agentsOfV2(setup.config);
    const editor = listEditor(all, (agent) => agent.id);
    registry.replay('agent', {
      ...editor,
      default() {},
      /** @param {string} agentID @param {(agent: Json) => void} edit */
      update(agentID, edit) {
        if (!all.has(agentID)) editor.add(blankAgentOfV2(agentID));
        editor.update(agentID, edit);
      },
    });
    return all;
  }

  async function commands() {
    const configured = await (await import('../project/commands.js')).commandsOf(setup.config, setup.config);
    const all = [...configured, ...registry.items.command.values()];
    return [...new Map(all.map(({ name, description }) => [name, { name, description }])).values()];
  }

  return {
    ...Object.fromEntries(FOREIGN.map((name) => [name, domain(name)])),
    model: domain('model', { list: () => located(unknownList('model.list', [])) }),
    provider: domain('provider', { list: () => located(unknownList('provider.list', [])) }),
    agent: domain('agent', {
      list: async () => located(copy([...(await agents()).values()])),
      async get({ agentID }) {
        const agent = (await agents()).get(agentID);
        if (!agent) throw new Error(`Agent not found: ${agentID}`);
        return located(copy(agent));
      },
    }),
    vcs: domain('vcs', {
      async get() {
        const branch = await (await import('../project/vcs.js')).branchesOf(setup.project);
        return located(copy({ ...(setup.project.git && { provider: 'git' }), branch }));
      },
    }),
    experimental: Object.fromEntries(['terminal', 'generate', 'artifact'].map((name) => [name, domain(`experimental.${name}`)])),
    app: { name: 'plugin-host', version: API_VERSION, channel: 'latest' },
    location,
    options: setup.options,
    event: { subscribe: (/** @type {Json} */ options) => style.stream(registry.events.subscribe(options)) },
    tool: domain('tool', { list: () => [...registry.items.tool.values()] }),
    command: domain('command', { list: async () => located(await commands()) }),
    skill: domain('skill', { list: () => located(copy([...registry.items.skill.values()])) }),
    mcp: domain('mcp', { list: async () => located(Object.entries(await request('servers')).map(([name, status]) => ({ name, status }))) }),
    storage: domain('storage', STORAGE),
    permission: domain('permission', { list: () => [], assert: assertPermission }),
    session: domain('session', {
      get({ sessionID }) {
        const info = sessionInfo(setup.project, sessionID);
        if (!info) throw new Error(`Session not found: ${sessionID}`);
        return { ...info, location };
      },
      prompt: (input) => say('session.prompt', input.sessionID, input.text ?? input.prompt?.text, input.resume !== false),
      synthetic: (input) => say('session.synthetic', input.sessionID, input.text, false),
    }),
  };
}

/** @type {Methods} */
const STORAGE = {
  get: async (key) => (await request('storage.get', { key })).value,
  set: async (key, value) => void (await request('storage.set', { key, value })),
  remove: async (key) => void (await request('storage.remove', { key })),
  scan: (options) => request('storage.scan', options),
};

/** @param {{sessionID: string, action: string, resources: string[]}} input */
async function assertPermission({ sessionID, action, resources }) {
  const call = callOfSession(sessionID);
  if (!call) throw new Error('permission.assert works only during a call, since only then is there an agent to ask');
  await call.ask(action, resources);
}
