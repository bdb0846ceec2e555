// The calls that were made on this page. Each has its own place, under its tool's name.

import { isSignedOut, messagesIn, post, Refusal } from './api.js';
import { html, onButton, show } from './dom.js';
import { isText } from './schema.js';
import { badge } from './tables.js';
import { timeOfDay } from './words.js';

/** @import { Child } from './dom.js' */
/** @import { Ending, RpcError } from './types.js' */

/** Each holds a connection. A browser opens six to a host, and the overview and Cancel need theirs. */
const MAX_RUNNING = 3;
const KEPT_RESULTS = 3;
const SHOWN_CHARACTERS = 100_000;

/** After this the page hangs up, which cancels the call too, but leaves its outcome unknown. */
const CANCEL_PATIENCE = 10_000;

/**
 * @typedef {object} Call
 * @property {string} key
 * @property {string} scopeId
 * @property {string} tool
 * @property {string} json its arguments
 * @property {number} began
 * @property {string} [remark]
 * @property {AbortController} connection
 * @property {string} [id] the host's name for it
 * @property {boolean} [cancelling]
 * @property {{outcome: string, parts: () => Child[]}} [end]
 */

/** Newest first. @type {Call[]} */
let calls = [];
let made = 0;
let shownScope = '';

onButton('results', ({ call: key }) => {
  const call = calls.find((one) => one.key === key);
  if (!call || call.cancelling) return;
  call.cancelling = true;
  askToCancel(call);
  setTimeout(() => call.connection.abort(), CANCEL_PATIENCE);
  draw();
});

/** @param {string} scopeId */
export function showCallsOf(scopeId) {
  shownScope = scopeId;
  draw();
}

/** Why this call cannot start now, if it cannot. @param {string} scopeId @param {string} tool @param {string} json */
export function obstacleTo(scopeId, tool, json) {
  const running = calls.filter(({ end }) => !end);
  // A double click must not make a write twice.
  if (running.some((call) => call.scopeId === scopeId && call.tool === tool && call.json === json)) {
    return 'The same call is still running. Cancel it, or wait.';
  }
  if (running.length < MAX_RUNNING) return undefined;
  return `${running.length} calls are still running (${running.map((call) => call.tool).join(', ')}). Cancel one, or wait.`;
}

/** @param {string} scopeId @param {string} tool @param {string} json @param {string} [remark] */
export async function startCall(scopeId, tool, json, remark) {
  /** @type {Call} */
  const call = {
    key: String(++made),
    scopeId,
    tool,
    json,
    began: Date.now(),
    remark,
    connection: new AbortController(),
  };
  calls.unshift(call);
  draw();
  call.end = await follow(call);
  const older = calls.filter((other) => other.end && other !== call).slice(KEPT_RESULTS - 1);
  calls = calls.filter((other) => !older.includes(other));
  draw();
}

/** @param {Call} call @returns {Promise<NonNullable<Call['end']>>} */
async function follow(call) {
  try {
    const response = await post(
      ['scopes', call.scopeId, 'tools', call.tool, 'calls'],
      call.json,
      call.connection.signal,
    );
    for await (const step of messagesIn(response)) {
      if (step.outcome) return { outcome: step.outcome, parts: () => partsOf(step) };
      call.id = step.id;
      if (call.cancelling) askToCancel(call);
    }
  } catch (failure) {
    if (failure instanceof Refusal && failure.status < 500) {
      return {
        outcome: 'not_run',
        parts: () => [block(isSignedOut(failure) ? 'The sign-in had expired.' : failure.message)],
      };
    }
  }
  return {
    outcome: 'unknown',
    parts: () => [block('The page lost the host during this call. Check before repeating it.')],
  };
}

/** A refusal means that the call has just ended, and its stream tells how. @param {Call} call */
function askToCancel({ scopeId, id }) {
  if (id) post(['scopes', scopeId, 'calls', id, 'cancel']).catch(() => {});
}

function draw() {
  show('results', ...calls.filter(({ scopeId }) => scopeId === shownScope).map(card));
}

/** @param {Call} call */
function card({ key, tool, began, remark, cancelling, end }) {
  return html(
    'article',
    { 'data-key': key, 'aria-label': tool },
    html(
      'header',
      {},
      html('b', {}, tool),
      badge(end?.outcome ?? (cancelling ? 'cancelling' : 'running')),
      html('span', { class: 'quiet' }, timeOfDay(began)),
      !end && html('button', { type: 'button', 'data-call': key, 'aria-label': `Cancel ${tool}` }, 'Cancel'),
    ),
    remark && html('p', { class: 'quiet' }, remark),
    ...(end?.parts() ?? []),
  );
}

/** @param {Ending} ending @returns {Child[]} */
function partsOf({ outcome, result, error }) {
  if (error) return errorParts(error);
  if (outcome === 'cancelled') return [html('p', { class: 'quiet' }, 'What the tool had already done is not undone.')];
  const content = Array.isArray(result?.content) ? result.content : [];
  if (content.length === 0) return [block(pretty(result))];
  return [
    block(content.map(textOf).join('\n')),
    result?.isError && result.structuredContent !== undefined ? block(pretty(result.structuredContent)) : undefined,
    html('details', {}, html('summary', {}, 'The whole result'), block(pretty(result))),
  ];
}

/** @param {RpcError} error @returns {Child[]} */
function errorParts({ code, message, data }) {
  return [
    block(`${isText(message) ? message : pretty(message)} (code ${pretty(code)})`),
    data !== undefined && html('p', { class: 'quiet' }, 'Its data:'),
    data !== undefined && block(pretty(data)),
  ];
}

/** @param {any} part of a result's content */
function textOf(part) {
  if (isText(part?.text)) return part.text;
  if (isText(part?.data) && isText(part.mimeType))
    return `[${part.mimeType}, ${part.data.length} characters of Base64]`;
  return pretty(part);
}

/** @param {unknown} value */
function pretty(value) {
  return JSON.stringify(value ?? null, null, 2);
}

/** @param {string} text */
function block(text) {
  const more = text.length - SHOWN_CHARACTERS;
  const shown = more > 0 ? `${text.slice(0, SHOWN_CHARACTERS)}\n… and ${more.toLocaleString()} more characters` : text;
  return html('pre', { tabindex: 0 }, shown);
}
