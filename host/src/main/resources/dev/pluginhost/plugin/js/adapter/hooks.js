// The host's requests for a plugin's hooks. Each answers in JSON text, which is null if there is nothing to say.
import { Call } from './calls.js';
import { runChatHook } from './chat.js';
import { once, Parcel, withFields } from './parcel.js';
import { warning, withSaid } from './results.js';
import { withEditInStructure } from './structured.js';

/** @import { Adapted, Attachments, Json, Passing } from './types.js' */

/** @type {Record<string, (plugin: Adapted | undefined, call: Call, parcel: Parcel) => Promise<string>>} */
const HOOKS = {
  async before(plugin, call, parcel) {
    const given = parcel.pack({ args: call.args });
    await call.run(() => plugin?.before?.(call) ?? Promise.resolve());
    requireSupported(call);
    if (Object(call.args) !== call.args || Array.isArray(call.args)) throw new Error('its hook left arguments that are not an object');
    const left = parcel.pack({ args: call.args });
    return left === given ? 'null' : left;
  },

  async evaluate(plugin, call, parcel) {
    const ask = await call.run(async () => plugin?.evaluate?.(call));
    requireSupported(call);
    return parcel.pack({ ask });
  },

  async after(plugin, call, parcel) {
    const given = parcel.pack({ result: parcel.contents.result });
    /** @type {Passing} */
    const passing = { result: parcel.contents.result, original: once(() => parcel.unpack(given).result), parcel };
    const edited = await call.run(async () => plugin?.after?.(call, passing) ?? passing.result);
    let result = withSaid(withEditInStructure(passing, edited), call);
    if (call.unsupported.size) result = withFields(result, { content: [...(result.content ?? []), warning('A hook', [...call.unsupported])] });
    const left = parcel.pack({ result, spellOutput: passing.spellOutput });
    return left === given ? 'null' : left;
  },

  chat: async (plugin, call, parcel) => parcel.pack(await runChatHook(plugin, call)),
};

/** Which hooks the plugin has, for its manifest. @param {Adapted} plugin */
export function hooksOf({ before, evaluate, after, define, listens, chat = {} }) {
  const all = { before, evaluate, after, define, event: listens, message: chat.message, system: chat.system, compaction: chat.compaction };
  return Object.fromEntries(Object.entries(all).map(([name, hook]) => [name, Boolean(hook)]));
}

/** A guard that swallowed the error may have let the call through unchecked. @param {Call} call */
function requireSupported(call) {
  if (call.unsupported.size) throw new Error(`its hook used what is not supported here: ${[...call.unsupported].join(', ')}`);
}

/** @param {string} method */
export const isHook = (method) => Object.hasOwn(HOOKS, method);

/** @param {Adapted | undefined} plugin @param {{id: number, method: string, params: Json}} request @param {Attachments} [attachments] */
export function runHook(plugin, { id, method, params }, attachments) {
  const parcel = new Parcel(params.parcel, attachments);
  return HOOKS[method](plugin, new Call(id, 'hook', params, parcel.contents.args), parcel);
}
