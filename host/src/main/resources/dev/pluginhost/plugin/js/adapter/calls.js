// The tool calls, hook calls and prompts that are under way, and which of them code runs for.
import { AsyncLocalStorage } from 'node:async_hooks';
import { request, tell } from './host.js';

/** @import { Json } from './types.js' */

/** The agent that plugins are told they work for. OpenCode's default one has this name. */
export const AGENT = 'build';
const MAX_SESSIONS = 1000;
/** What only tells the person something, such as a toast or a session's title. A tool does its job without. */
const INCIDENTAL = /toast|notif|[./](log|tui[./]publish)$|session\.(update|rename)$/i;

/** @type {AsyncLocalStorage<Call>} */
const context = new AsyncLocalStorage();
/** @type {Map<number, Call>} */
export const calls = new Map();
/** When each agent's session was first seen. @type {Map<string, number>} */
export const sessions = new Map();

/** @param {string} sessionID */
export function noteSession(sessionID) {
  if (sessions.has(sessionID)) return;
  sessions.set(sessionID, Date.now());
  if (sessions.size > MAX_SESSIONS) sessions.delete(sessions.keys().next().value ?? '');
}

export class Call {
  /** Text that the plugin sent to the session meanwhile. @type {string[]} */
  said = [];
  /** What it asked of the runtime in vain. @type {Set<string>} */
  unsupported = new Set();
  /** What it asked for that only OpenCode can do. @type {Set<string>} */
  unavailable = new Set();
  /** @type {AbortController | undefined} */
  #abort;
  /** @type {((reason: unknown) => void) | undefined} */
  #reject;

  /** @param {number} id @param {string} kind @param {{tool: string, sessionID: string, callID: string}} params @param {Json} args */
  constructor(id, kind, { tool, sessionID, callID }, args) {
    this.id = id;
    this.kind = kind;
    this.tool = tool;
    this.sessionID = sessionID;
    this.callID = callID;
    this.args = args;
    noteSession(sessionID);
  }

  get messageID() {
    return `msg_${this.callID}`;
  }

  get signal() {
    return (this.#abort ??= new AbortController()).signal;
  }

  /** @template T @param {() => Promise<T>} work @returns {Promise<T>} */
  run(work) {
    // Not async: on the interpreter each further promise is a tenth of what a hook costs.
    return new Promise((resolve, reject) => {
      this.#reject = (reason) => (calls.delete(this.id), reject(reason));
      calls.set(this.id, this);
      try {
        context.run(this, work).then((value) => (calls.delete(this.id), resolve(value)), this.#reject);
      } catch (thrown) {
        this.#reject(thrown);
      }
    });
  }

  /** Ends the call, whether or not the plugin's code ever returns. @param {Error} reason */
  fail(reason) {
    this.#reject?.(reason);
    (this.#abort ??= new AbortController()).abort();
  }

  /** @param {string} text */
  progress(text) {
    tell('progress', { request: this.id, text });
  }

  /** Throws unless the rules or the person allow it. @param {string} permission @param {string[]} [patterns] */
  async ask(permission, patterns = ['*']) {
    if (!(await request('ask', { request: this.id, permission, patterns }))) {
      throw new Error(`The permission "${permission}" was not granted for ${patterns.join(', ')}`);
    }
  }
}

/** The call that the running code belongs to, unless that call is over. */
export function currentCall() {
  const call = context.getStore();
  return call && calls.has(call.id) ? call : undefined;
}

/** As `currentCall`, or else the session's latest: a queue of the plugin's own loses track. @param {string} sessionID */
export function callOfSession(sessionID) {
  const current = currentCall();
  return current?.sessionID === sessionID ? current : [...calls.values()].findLast((call) => call.sessionID === sessionID);
}

/** The error for what only OpenCode can do. The call is marked, since plugins swallow errors. @param {string} name */
export function unavailable(name) {
  if (!INCIDENTAL.test(name)) currentCall()?.unavailable.add(name);
  return new Error(`${name} is not available in plugin-host, because it needs OpenCode itself`);
}

/**
 * For a list that only OpenCode has. A tool would pass an empty one off as its answer, so there it
 * fails. Start-up code and hooks get `empty`, since their failure would stop much that works.
 * @template T @param {string} name @param {T} empty
 */
export function unknownList(name, empty) {
  if (currentCall()?.kind === 'tool') throw unavailable(name);
  return empty;
}

/**
 * Adds text to the outcome of the session's call. Only a prompt can ask the model for a reply.
 * @param {string} name @param {string} sessionID @param {string} text @param {boolean} wantsReply
 */
export function say(name, sessionID, text, wantsReply) {
  const call = callOfSession(sessionID);
  if (!call || (wantsReply && call.kind !== 'prompt')) throw unavailable(name);
  if (text) call.said.push(text);
}
