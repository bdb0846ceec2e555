// Plugins of the 1.x API: functions that return hooks.
import { attempt } from '../errors.js';
import { copy, log } from '../host.js';
import { load } from '../lazy.js';
import { emptyPlugin } from '../empty-plugin.js';
import { once, withFields } from '../parcel.js';
import { DETAILS, textOf, withDetails, withText } from '../results.js';
import { toInputSchema } from '../schemas.js';
import { serverChanges } from '../servers.js';
import { CHAT_HOOKS, chatHooks, eventProperties } from './chat.js';
import { createClient, projectInfo } from './client.js';
import { promptsOf } from './commands.js';
import { serverUrl } from './server-url.js';
import { addTool } from './tools.js';

/** @import { Call } from '../calls.js' */
/** @import { Adapted, Json, Passing, Result, Setup } from '../types.js' */
/** @typedef {(name: string, input: Json, output: Json) => Promise<void>} Trigger */

const HONOURED = new Set(['tool', 'config', 'event', 'dispose', 'tool.execute.before', 'tool.execute.after', 'tool.definition', 'command.execute.before', ...CHAT_HOOKS]);
/** Tells OpenCode's other hooks from the fields of whatever a helper function returns. */
const HOOK_NAME = /^(auth|provider|\w+\.[\w.]+)$/;
const PLUGIN_NAME = /^[A-Z]|[Pp]lugin$/;

/** @param {Record<string, any>} exported @param {Setup} setup @returns {Promise<Adapted>} */
export async function adaptExports(exported, setup) {
  const plugin = emptyPlugin();
  const state = { config: setup.config };
  const { all, parts, strays } = await runFactories(exported, pluginInput(setup, plugin, state), setup);
  plugin.parts = parts;
  for (const name of strays) plugin.withoutEffect.add(name);
  const having = (/** @type {string} */ name) => all.filter((hooks) => typeof hooks[name] === 'function');
  /** @type {Trigger} */
  const trigger = async (name, input, output) => {
    for (const hooks of having(name)) await hooks[name](input, output);
  };

  plugin.configure = async () => {
    const config = copy(setup.config);
    for (const hooks of having('config')) await attempt('The config hook', () => hooks.config(config));
    state.config = config;
    plugin.servers = serverChanges(setup.config.mcp ?? {}, config.mcp ?? {});
    plugin.prompts = await promptsOf(setup, config, trigger);
  };
  await plugin.configure();

  for (const hooks of all) {
    for (const [name, tool] of Object.entries(Object(hooks.tool) === hooks.tool ? hooks.tool : {})) await addTool(plugin, name, tool, setup);
    for (const name of Object.keys(hooks)) {
      if (hooks[name] && !HONOURED.has(name) && HOOK_NAME.test(name)) plugin.withoutEffect.add(name);
    }
  }
  if (having('tool.execute.before').length) plugin.before = (call) => before(call, all);
  if (having('tool.execute.after').length) plugin.after = (call, passing) => after(call, passing, trigger);
  if (having('tool.definition').length) plugin.define = (definition) => define(definition, trigger);
  plugin.chat = chatHooks((name) => having(name).length > 0, trigger);
  plugin.listens = having('event').length > 0;
  plugin.readsConfig = having('config').length > 0;
  plugin.cleansUp = having('dispose').length > 0;
  let events = 0;
  plugin.onEvent = (type, data) => {
    const event = { id: `evt_${++events}`, type, properties: eventProperties(type, data, setup.project) };
    for (const hooks of having('event')) attempt('The event hook', () => hooks.event({ event }));
  };
  plugin.dispose = async () => {
    for (const hooks of having('dispose')) await attempt('The dispose hook', () => hooks.dispose());
  };
  return plugin;
}

/**
 * Calls each exported function once, as OpenCode does. A helper that cannot cope with that is
 * passed over, provided that some other export is a plugin.
 * @param {Record<string, any>} exported @param {object} input @param {Setup} setup
 * @returns {Promise<{all: any[], parts: string[], strays: string[]}>} all that they returned, the names of those that are plugins, and their `straysIn`
 */
async function runFactories(exported, input, { options, knownParts }) {
  const factories = new Map();
  for (const [name, value] of Object.entries(exported)) {
    const isClass = typeof value === 'function' && Object.getOwnPropertyDescriptor(value, 'prototype')?.writable === false;
    if (typeof value === 'function' && !isClass) factories.set(value, factories.get(value) ?? name);
  }
  if (!factories.size) throw new Error('it exports neither a plugin function nor a default {id, server}, {id, setup} or {id, effect}');
  const all = [];
  const parts = [];
  const strays = [];
  const failures = [];
  for (const [factory, name] of factories) {
    try {
      const hooks = await factory(input, options);
      if (Object(hooks) !== hooks || hooks === input) continue;
      all.push(hooks);
      if (Object.keys(hooks).some((key) => HONOURED.has(key) || HOOK_NAME.test(key))) parts.push(name);
      if (parts.includes(name) || factory === exported.default || PLUGIN_NAME.test(name)) strays.push(...straysIn(hooks));
    } catch (thrown) {
      // To pass a plugin over could take a guard out of service unseen.
      if (factory === exported.default || PLUGIN_NAME.test(name) || knownParts.includes(name)) throw thrown;
      failures.push({ name, thrown });
    }
  }
  if (failures.length && !parts.length) throw failures[0].thrown;
  for (const { name, thrown } of failures) log('warn', `The export ${name} is passed over, since calling it as a plugin threw ${thrown}`);
  return { all, parts, strays };
}

/** What a plugin seems to mean as a hook, under a name or in a place where none is looked for. @param {any} hooks */
function straysIn(hooks) {
  const names = Object.keys(hooks).filter((key) => !HONOURED.has(key) && (typeof hooks[key] === 'function' || /^(tools|hooks)$/.test(key)));
  return hooks.tool?.execute?.before || hooks.tool?.execute?.after ? [...names, 'tool.execute'] : names;
}

/** @param {Setup} setup @param {Adapted} plugin @param {{config: Json}} state */
function pluginInput(setup, plugin, state) {
  const { directory, worktree } = setup.project.paths;
  return {
    client: createClient(setup, plugin, state),
    project: projectInfo(setup.project),
    directory,
    worktree,
    get serverUrl() {
      return serverUrl();
    },
    // Most plugins take the shell and few use it, so it loads on first use.
    $: new Proxy(() => {}, {
      apply: (_, self, args) => Reflect.apply(load('bun').$, self, args),
      get: (_, key) => {
        const member = Reflect.get(load('bun').$, key);
        return typeof member === 'function' && /^(cwd|env|nothrow|throws)$/.test(String(key)) ? member.bind(load('bun').$) : member;
      },
    }),
    experimental_workspace: { register: () => void plugin.withoutEffect.add('experimental_workspace') },
  };
}

/** Without a `Trigger`, since every call of every tool comes through here. @param {Call} call @param {any[]} all */
async function before(call, all) {
  const input = { tool: call.tool, sessionID: call.sessionID, callID: call.callID };
  const output = { args: call.args };
  for (let i = 0; i < all.length; i++) {
    if (typeof all[i]['tool.execute.before'] === 'function') await all[i]['tool.execute.before'](input, output);
  }
  call.args = output.args;
}

/**
 * OpenCode gives this hook `content` for a server's tool and `output` for any other. Here it gets
 * both, and may change either.
 * @param {Call} call @param {Passing} passing @param {Trigger} trigger @returns {Promise<Result>}
 */
async function after(call, { result, original, parcel }, trigger) {
  if (result.isError) return result;
  const text = once(() => textOf(original().content));
  const shown = { title: '', metadata: {}, ...result._meta?.[DETAILS] };
  /** @type {Json} */
  const view = withFields(result, parcel.copy({ title: shown.title, metadata: shown.metadata }));
  parcel.derive(view, 'output', text);
  await trigger('tool.execute.after', { tool: call.tool, sessionID: call.sessionID, callID: call.callID, args: call.args }, view);

  const changed = withFields(view);
  for (const key of ['output', 'title', 'metadata']) {
    // The result may have a field of that name, which the view hid.
    const own = Object.getOwnPropertyDescriptor(result, key);
    if (own) Object.defineProperty(changed, key, own);
    else delete changed[key];
  }
  if (!parcel.isUntouched(view, 'output') && view.output !== text()) changed.content = withText(changed.content ?? [], view.output);
  return view.title === shown.title && parcel.same(view.metadata, shown.metadata) ? changed : withDetails(changed, view.title, view.metadata);
}

/** @param {Json} definition @param {Trigger} trigger */
async function define(definition, trigger) {
  const output = { description: definition.description ?? '', parameters: definition.inputSchema };
  await trigger('tool.definition', { toolID: definition.name }, output);
  return { ...definition, description: String(output.description), inputSchema: toInputSchema(output.parameters) };
}
