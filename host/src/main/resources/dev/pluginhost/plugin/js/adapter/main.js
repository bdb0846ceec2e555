// Runs in each plugin's realm: loads the plugin, and answers the host on its behalf.
import { Call, calls, currentCall } from './calls.js';
import { dormancyOf, watchVariables } from './dormancy.js';
import { attempt, logStack, messageOf, messageWithPlace } from './errors.js';
import { hooksOf, isHook, runHook } from './hooks.js';
import * as host from './host.js';
import { loadPlugin } from './load.js';
import { finishResult, shortfalls } from './results.js';

/** @import { Adapted, Attachments, Json, Port, Setup } from './types.js' */

/** @type {Port} */
let port;
/** @type {Setup} */
let setup;
/** @type {Adapted | undefined} */
let plugin;
/** @type {string | undefined} */
let declaredId;
let lastManifest = '';
/** @type {Set<string>} */
const reported = new Set();
/** By tool, what it has asked for that only OpenCode can do. @type {Map<string, string[]>} */
const needsOpenCode = new Map();

function publish() {
  if (!plugin) return;
  const manifest = {
    id: declaredId,
    tools: [...plugin.tools.values()].map((tool) => tool.definition),
    prompts: [...plugin.prompts.values()].map((prompt) => prompt.definition),
    servers: plugin.servers,
    hooks: hooksOf(plugin),
    withoutEffect: [...plugin.withoutEffect].sort(),
    parts: plugin.parts,
    dormant: dormancyOf(plugin, port, publish),
    needsOpenCode: Object.fromEntries(needsOpenCode),
  };
  const text = host.stringify(manifest);
  if (text !== lastManifest) host.tell('manifest', manifest);
  lastManifest = text;
}

/** @template T @param {Map<string, T> | undefined} offers @param {string} name */
function offered(offers, name) {
  const offer = offers?.get(name);
  if (!offer) throw new Error(`it no longer offers ${name}`);
  return offer;
}

/** What the host may send, besides the requests for hooks. @type {Record<string, (params: Json, id: number) => unknown>} */
const METHODS = {
  async start(params) {
    try {
      setup = { ...params, entry: port.entryOf(params.entry), changed: publish };
      watchVariables();
      ({ plugin, declaredId } = await loadPlugin(setup));
      publish();
      port.loaded();
    } catch (thrown) {
      throw new Error(port.explain?.(thrown) ?? messageWithPlace(thrown), { cause: thrown });
    }
  },

  async tool(params, id) {
    const tool = offered(plugin?.tools, params.name);
    const call = new Call(id, 'tool', params, params.args);
    try {
      return finishResult(await call.run(() => tool.run(call)), call);
    } catch (thrown) {
      const hidden = [...call.unsupported, ...call.unavailable].filter((feature) => !messageOf(thrown).includes(feature));
      throw new Error(messageWithPlace(thrown) + hidden.map((feature) => `. ${feature} is not supported here`).join(''), { cause: thrown });
    } finally {
      if (call.unavailable.size && !needsOpenCode.has(params.name)) {
        needsOpenCode.set(params.name, [...call.unavailable]);
        publish();
      }
    }
  },

  async prompt(params, id) {
    const call = new Call(id, 'prompt', params, params.args);
    const text = await call.run(async () => offered(plugin?.prompts, params.name).run(call));
    return text + shortfalls('The prompt', call).map((part) => part.text).join('');
  },

  define: ({ definition }) => plugin?.define?.(definition),
  event: ({ type, data }) => plugin?.onEvent?.(type, data),
  cancel: ({ id }) => calls.get(id)?.fail(new Error('The call was cancelled')),

  async dispose() {
    await plugin?.dispose?.();
    // Plugins from before the dispose hook clean up when the process ends.
    await attempt('An exit handler', () => process.emit('exit', 0));
  },

  async configure({ config }) {
    setup.config = config;
    await plugin?.configure?.();
    publish();
  },
};

/** @param {{id: number, method: string, params: Json}} request @param {Attachments} [attachments] */
async function answer(request, attachments) {
  const { id, method, params } = request;
  try {
    if (isHook(method)) host.answer(id, await runHook(plugin, request, attachments));
    else host.send({ id, result: (await METHODS[method](params, id)) ?? null });
  } catch (thrown) {
    logStack(isHook(method) ? `Its ${method} hook` : (params?.name ?? `Its ${method}`), thrown);
    host.send({ id, error: messageOf(thrown) });
  }
}

// The functions below are called by the engine: the Java class PluginRealm, or `bun/main.js`.

/** @param {Port} given */
export function connect(given) {
  port = given;
  host.attach(given);
}

/** @param {string} json @param {Attachments} [attachments] */
export function receive(json, attachments) {
  const message = host.parse(json);
  if (message.method === undefined) host.onReply(message);
  else if (message.id === undefined) attempt(message.method, () => METHODS[message.method](message.params, 0));
  else answer(message, attachments);
}

/** An error that nothing caught. Its call would wait for ever. @param {string} kind @param {string} message @param {string} stack */
export function strayError(kind, message, stack) {
  host.log('error', `${kind}: ${stack.includes(message) ? stack : `${message}\n${stack}`}`);
  currentCall()?.fail(Object.assign(new Error(`${kind}: ${message}`), { stack }));
}

/** @param {string} feature */
export function touchedUnsupported(feature) {
  currentCall()?.unsupported.add(feature);
  if (!reported.has(feature)) host.log('warn', `${feature} was used, and is not supported here`);
  reported.add(feature);
}
