// The chat hooks and session events of the 1.x API.
import { noteSession } from '../calls.js';
import { aboutChat, onlyTexts } from '../chat.js';
import { sessionInfo } from './client.js';

/** @import { Call } from '../calls.js' */
/** @import { Adapted, ChatKind, Json, Project } from '../types.js' */
/** @import { Trigger } from './plugin.js' */

/** @type {Record<ChatKind, [name: string, run: (call: Call, texts: string[], trigger: (input: Json, output: Json) => Promise<void>) => Promise<unknown[]>]>} */
const HOOKS = {
  message: ['chat.message', async (call, texts, trigger) => {
    const { sessionID, messageID } = call;
    const message = { id: messageID, role: 'user', time: { created: Date.now() }, ...aboutChat(call) };
    const parts = texts.map((text, index) => ({ id: `prt_${call.callID}_${index}`, sessionID, messageID, type: 'text', text }));
    /** @type {Json} */
    const output = { message, parts };
    await trigger({ ...aboutChat(call), messageID }, output);
    const kept = output.parts.filter((/** @type {Json} */ part) => part?.type === 'text' && !part.ignored);
    return [...kept.map((/** @type {Json} */ part) => part.text), output.message?.system];
  }],

  system: ['experimental.chat.system.transform', async (call, system, trigger) => {
    const output = { system };
    await trigger(aboutChat(call), output);
    return output.system;
  }],

  compaction: ['experimental.session.compacting', async (call, context, trigger) => {
    const output = { context, prompt: undefined };
    await trigger({ sessionID: call.sessionID }, output);
    return [...output.context, output.prompt];
  }],
};

export const CHAT_HOOKS = Object.values(HOOKS).map(([name]) => name);

/** @param {(name: string) => boolean} has @param {Trigger} trigger @returns {Adapted['chat']} */
export function chatHooks(has, trigger) {
  return Object.fromEntries(Object.entries(HOOKS).filter(([, [name]]) => has(name)).map(([kind, [name, run]]) => [
    kind,
    async (/** @type {Call} */ call, /** @type {string[]} */ texts) => onlyTexts(await run(call, texts, (input, output) => trigger(name, input, output))),
  ]));
}

/** The properties of one of the host's events. @param {string} type @param {Json} data @param {Project} project */
export function eventProperties(type, data, project) {
  if (data.sessionID) noteSession(data.sessionID);
  return type === 'session.created' || type === 'session.deleted' ? { ...data, info: sessionInfo(project, data.sessionID) } : data;
}
