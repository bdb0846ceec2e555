// The form that calls a tool. The chosen tool and what has been typed change only by the person's own hand.

import { get, jsonIn, post, promptly } from './api.js';
import { obstacleTo, showCallsOf, startCall } from './calls.js';
import { byId, html, onButton, show } from './dom.js';
import { tell, tellFailure } from './notices.js';
import { describe, exampleOf, isText } from './schema.js';
import { offer, resetFilter, whenPicked } from './tool-picker.js';
import { labelOf, needOf } from './words.js';

/** @import { Scope, Tool, Verdict } from './types.js' */

const form = byId('try', HTMLFormElement);
const input = byId('arguments', HTMLTextAreaElement);

/** By scope. A tool stays chosen while it is not offered. @type {Map<string, Tool>} */
const choices = new Map();
/** What has been typed, by scope and tool. @type {Map<string, string>} */
const drafts = new Map();

/** @type {Scope | undefined} */
let scope;
/** @type {Tool[] | undefined} */
let tools;
let listed = '';

whenPicked((tool) => {
  if (scope) choices.set(scope.id, tool);
  openChosen();
});
input.addEventListener('input', () => {
  drafts.set(draftKey(), input.value);
  tell('refusal');
});
input.addEventListener('keydown', ({ key, ctrlKey, metaKey }) => {
  if (key === 'Enter' && (ctrlKey || metaKey)) form.requestSubmit();
});
form.addEventListener('submit', (event) => {
  event.preventDefault();
  call({ check: true });
});
onButton('refusal', () => call({ check: false }));

/** @param {Scope} next */
export function offerToolsOf(next) {
  const changed = next.id !== scope?.id;
  scope = next;
  if (changed) {
    tools = undefined;
    offer([], '');
    resetFilter();
    openChosen();
    showCallsOf(next.id);
  }
  warn();
  fetchTools(next);
}

/** @param {Scope} of */
async function fetchTools({ id, toolsDigest }) {
  const wanted = `${id} ${toolsDigest}`;
  if (listed === wanted) return;
  listed = wanted;
  /** @type {Tool[]} */
  let fetched;
  try {
    fetched = toolsDigest ? await jsonIn(await get(['scopes', id, 'tools'], promptly())) : [];
  } catch {
    // The header tells of a lost host, and the next overview asks again.
    listed = '';
    return;
  }
  if (listed !== wanted) return;
  tools = fetched;
  const name = chosen()?.name ?? '';
  const fresh = tools.find((tool) => tool.name === name);
  if (fresh) choices.set(id, fresh);
  offer(tools, name);
  explain();
  warn();
}

function chosen() {
  return scope && choices.get(scope.id);
}

function draftKey() {
  return `${scope?.id} ${chosen()?.name}`;
}

function openChosen() {
  input.value = drafts.get(draftKey()) ?? JSON.stringify(exampleOf(chosen()?.inputSchema), null, 2);
  tell('refusal');
  explain();
  warn();
}

function explain() {
  const tool = chosen();
  byId('chosen', HTMLElement).hidden = !tool;
  byId('none-chosen', HTMLElement).hidden = tool !== undefined;
  if (!tool) return;
  show('tool-name', tool.name);
  show('call', `Call ${tool.name}`);
  show(
    'tool-help',
    isText(tool.description) && html('p', {}, tool.description),
    ...describe(tool.inputSchema),
    html('details', {}, html('summary', {}, 'JSON Schema'), html('pre', {}, JSON.stringify(tool.inputSchema, null, 2))),
  );
}

function warn() {
  const tool = chosen();
  const plugin = scope?.plugins.find(({ id }) => tool?.owner.kind === 'plugin' && id === tool.owner.name);
  const needs = Object.entries(plugin?.needsOpenCode ?? {}).find(([name]) => name === tool?.ownName);
  const warnings = [
    tool && whyNotOffered(tool),
    plugin?.state.outdated && 'The latest edit of its plugin did not load, so this calls the old version.',
    needs && `It ${needOf(needs[1])}.`,
  ];
  show('tool-warnings', ...warnings.filter(isText).map((text) => html('p', { class: 'warn' }, text)));
}

/** @param {Tool} tool */
function whyNotOffered({ name, owner }) {
  if (!tools || tools.some((tool) => tool.name === name)) return undefined;
  const server = scope?.servers.find((one) => owner.kind === 'server' && one.name === owner.name);
  const cause = server && server.state !== 'connected' ? `: its server is ${labelOf(server.state)}` : '';
  return `${name} is not offered now${cause}.`;
}

/** @param {{check: boolean}} how */
async function call({ check }) {
  const tool = chosen();
  if (!scope || !tool) return;
  const scopeId = scope.id;
  // As typed, since parsing it here would round large numbers.
  const json = input.value.trim() || '{}';
  const notSent = `Nothing was sent to ${tool.name}`;

  tell('refusal');
  const absence = whyNotOffered(tool);
  if (absence) return tell('refusal', `${notSent}. ${absence}`);
  /** @type {Verdict} */
  let verdict = { problems: [] };
  try {
    if (check) verdict = await jsonIn(await post(['scopes', scopeId, 'tools', tool.name, 'check'], json, promptly()));
  } catch (failure) {
    return tellFailure('refusal', notSent, failure);
  }
  if (verdict.problems.length > 0) {
    // The button sends what the form holds, which may have changed during the check.
    const unchanged = chosen()?.name === tool.name && (input.value.trim() || '{}') === json;
    return tell(
      'refusal',
      `${notSent}. The arguments do not fit its schema:`,
      html('ul', {}, ...verdict.problems.map((problem) => html('li', {}, problem))),
      unchanged && html('button', { type: 'button' }, 'Send them anyway'),
    );
  }
  const obstacle = obstacleTo(scopeId, tool.name, json);
  if (obstacle) return tell('refusal', `${notSent}. ${obstacle}`);
  startCall(scopeId, tool.name, json, verdict.unchecked && `The arguments were not checked: ${verdict.unchecked}`);
}
