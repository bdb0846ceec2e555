// The session hooks and session events of the 2.x API.
import { AGENT, noteSession } from '../calls.js';
import { aboutChat, onlyTexts } from '../chat.js';
import { textPart } from '../results.js';

/** @import { Call } from '../calls.js' */
/** @import { Adapted, Json } from '../types.js' */
/** @import { Trigger } from './tools.js' */

export const CHAT_HOOKS = ['session.prompt', 'session.context', 'session.compaction'];

/** @param {(name: string) => boolean} has @param {Trigger} trigger @returns {Adapted['chat']} */
export function chatHooks(has, trigger) {
  /** @param {Call} call @param {string[]} texts */
  async function message(call, [text = '', ...added]) {
    const event = { sessionID: call.sessionID, messageID: call.messageID, prompt: { text }, metadata: {}, delivery: 'steer' };
    await trigger('session.prompt', event);
    return onlyTexts([event.prompt.text, ...added]);
  }

  /** The hook of a request to the model, of which only the system text reaches an agent. @param {string} name */
  const request = (name) => async (/** @type {Call} */ call, /** @type {string[]} */ texts) => {
    const event = { ...aboutChat(call), system: texts.map(textPart), messages: [], tools: {}, options: {} };
    await trigger(name, event);
    return onlyTexts(event.system.map((part) => part?.text ?? part));
  };

  return {
    message: has('session.prompt') ? message : undefined,
    system: has('session.context') ? request('session.context') : undefined,
    compaction: has('session.compaction') ? request('session.compaction') : undefined,
  };
}

/** What 2.x plugins hear for one of the host's events. @param {string} type @param {Json} data @param {Json} location @returns {[type: string, data: Json][]} */
export function eventsFor(type, data, location) {
  const { sessionID } = data;
  if (sessionID) noteSession(sessionID);
  switch (type) {
    case 'session.created':
      return [[type, { sessionID, projectID: location.project.id, location: { directory: location.directory }, slug: sessionID, agent: AGENT, version: '1' }]];
    case 'session.status':
      return [[type, data], [data.status.type === 'busy' ? 'session.execution.started' : 'session.execution.succeeded', { sessionID }]];
    case 'session.compacted':
      return [[type, data], ['session.compaction.ended', { sessionID }]];
    default:
      return [[type, data]];
  }
}
