// What the chat hooks of both APIs share.
import { AGENT } from './calls.js';
import { messageOf } from './errors.js';
import { log } from './host.js';

/** @import { Call } from './calls.js' */
/** @import { Adapted, ChatKind } from './types.js' */

const PROVIDERS = new Map([['claude', 'anthropic'], ['gpt', 'openai'], ['gemini', 'google']]);

/** The agent names its model at best, so the provider is told from that name. @param {Call} call */
export function modelOf(call) {
  const id = String(call.args.model);
  return { id, modelID: id, providerID: PROVIDERS.get(id.split('-')[0]) ?? '' };
}

/** @param {Call} call */
export const aboutChat = (call) => ({ sessionID: call.sessionID, agent: AGENT, model: modelOf(call) });

/** @param {unknown[]} texts @returns {string[]} */
export const onlyTexts = (texts) => texts.filter((text) => typeof text === 'string');

/** @param {Adapted | undefined} plugin @param {Call} call */
export async function runChatHook(plugin, call) {
  /** @type {{kind: ChatKind, texts: string[]}} */
  const { kind, texts } = call.args;
  try {
    const edited = await call.run(async () => plugin?.chat?.[kind]?.(call, [...texts]) ?? texts);
    if (call.unsupported.size) log('warn', `A chat hook used what is not supported here: ${[...call.unsupported].join(', ')}`);
    return { texts: [...edited, ...call.said] };
  } catch (thrown) {
    if (kind === 'message' && isDeliberate(thrown, call)) return { refusal: messageOf(thrown) };
    throw thrown;
  }
}

/** A hook that only misses a part of OpenCode must not stop every prompt. @param {any} thrown @param {Call} call */
function isDeliberate(thrown, call) {
  const accident = thrown instanceof TypeError || thrown instanceof ReferenceError || thrown?.syscall !== undefined;
  return !accident && !call.unsupported.size && !call.unavailable.size;
}
