// The context that a 2.x plugin is given.
import { callOfSession, say, unavailable } from '../calls.js';
import { copy, request } from '../host.js';
import { sessionInfo } from '../v1/client.js';

/** @import { Json, Setup, Style } from '../types.js' */
/** @import { Registry } from './plugin.js' */
/** @typedef {Record<string, (...args: any[]) => unknown>} Methods */

/** The release of OpenCode whose API this follows. */
const API_VERSION = '2.2.5';
/** Domains that belong to OpenCode's chat loop and interface. They take registrations, to no effect. */
const FOREIGN = ['agent', 'aisdk', 'credential', 'generate', 'integration', 'model', 'plugin', 'provider', 'reference', 'rpc', 'shell', 'vcs', 'websearch', 'worktree'];

/** @param {Registry} registry @param {Setup} setup @param {Style} style */
export function createContext(registry, setup, style) {
  const { id, paths } = setup.project;
  const location = { directory: paths.directory, project: { id, directory: paths.worktree, canonical: paths.worktree } };
  const located = (/** @type {Json[]} */ data) => ({ location, data });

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
    const lacking = (/** @type {string} */ key) => () => style.lift(() => Promise.reject(unavailable(`${name}.${key}`)));
    return new Proxy(members, { get: (_, key) => (typeof key === 'symbol' || key in members || key === 'then' ? members[key] : lacking(key)) });
  }

  return {
    ...Object.fromEntries(FOREIGN.map((name) => [name, domain(name, /^(agent|model|provider)$/.test(name) ? { list: () => located([]) } : {})])),
    experimental: Object.fromEntries(['terminal', 'generate', 'artifact'].map((name) => [name, domain(`experimental.${name}`)])),
    app: { name: 'plugin-host', version: API_VERSION, channel: 'latest' },
    location,
    options: setup.options,
    event: { subscribe: (/** @type {Json} */ options) => style.stream(registry.events.subscribe(options)) },
    tool: domain('tool', { list: () => [...registry.items.tool.values()] }),
    command: domain('command', { list: () => located([...registry.items.command.values()].map(({ name, description }) => ({ name, description }))) }),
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
