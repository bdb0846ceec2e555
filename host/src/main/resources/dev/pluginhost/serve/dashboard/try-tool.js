// The form that calls a tool.

import { get, post, Refusal } from './api.js';
import { byId, html, show } from './dom.js';
import { badge } from './tables.js';

/** @import { Schema, Scope, Tool, ToolResult } from './types.js' */

const SHOWN_CHARACTERS = 100_000;

/** @type {Record<string, unknown>} */
const BLANKS = { string: '', number: 0, integer: 0, boolean: false, array: [], object: {} };

const form = byId('try', HTMLFormElement);
const choice = byId('tool', HTMLSelectElement);
const input = byId('arguments', HTMLTextAreaElement);

/** @type {Tool[]} */
let tools = [];
let scopeId = '';
let listed = '';
let calling = false;

choice.addEventListener('change', startOver);
form.addEventListener('submit', async (event) => {
  event.preventDefault();
  if (calling) return;
  calling = true;
  try {
    await call();
  } finally {
    calling = false;
  }
});

/** Offers the tools of this scope. What has been typed stays, if its tool does. @param {Scope} scope */
export async function offerToolsOf({ id, toolsDigest }) {
  const wanted = `${id} ${toolsDigest}`;
  if (listed === wanted) return;
  listed = wanted;
  /** @type {Tool[]} */
  let fetched;
  try {
    fetched = toolsDigest ? await (await get(['scopes', id, 'tools'])).json() : [];
  } catch {
    // The header tells of a lost host, and the next overview asks again.
    listed = '';
    return;
  }
  if (listed !== wanted) return;
  const chosen = scopeId === id ? choice.value : undefined;
  tools = fetched;
  scopeId = id;
  show('tool', ...tools.map(({ name }) => html('option', { 'data-key': name, value: name }, name)));
  if (chosen && tools.some(({ name }) => name === chosen)) {
    choice.value = chosen;
    explain();
  } else {
    startOver();
  }
}

function startOver() {
  explain();
  const required = parameters().filter((parameter) => parameter.required);
  input.value = JSON.stringify(
    Object.fromEntries(required.map(({ name, schema }) => [name, exampleOf(schema)])),
    null,
    2,
  );
  show('result');
}

function explain() {
  const entries = parameters().flatMap(({ name, schema, required }) => [
    html(
      'dt',
      {},
      html('code', {}, name),
      ` ${[schema.type].flat().filter(isText).join(' or ')}${required ? ', required' : ''}`,
    ),
    html('dd', {}, isText(schema.description) && schema.description),
  ]);
  const description = chosenTool()?.description;
  show(
    'tool-help',
    isText(description) && html('p', {}, description),
    entries.length > 0 && html('dl', {}, ...entries),
  );
}

function chosenTool() {
  return tools.find(({ name }) => name === choice.value);
}

function parameters() {
  const { properties, required } = chosenTool()?.inputSchema ?? {};
  return Object.entries(properties ?? {}).map(([name, schema]) => ({
    name,
    schema: schema ?? {},
    required: Array.isArray(required) && required.includes(name),
  }));
}

/** @param {Schema} schema */
function exampleOf(schema) {
  const blank = isText(schema.type) && Object.hasOwn(BLANKS, schema.type) ? BLANKS[schema.type] : null;
  return schema.default ?? (Array.isArray(schema.enum) ? schema.enum[0] : undefined) ?? blank;
}

async function call() {
  show('result', html('p', { class: 'quiet' }, 'Calling…'));
  try {
    // As typed, since parsing it here would round large numbers.
    const response = await post(['scopes', scopeId, 'tools', choice.value], input.value.trim() || '{}');
    /** @type {ToolResult} */
    const result = (await response.json()) ?? {};
    report(result.isError ? 'error' : 'success', textOf(result));
  } catch (failure) {
    report(failure instanceof Refusal && failure.status < 500 ? 'not_run' : 'unknown', failure.message);
  }
}

/** @param {string} outcome @param {string} text */
function report(outcome, text) {
  const more = text.length - SHOWN_CHARACTERS;
  const shown = more > 0 ? `${text.slice(0, SHOWN_CHARACTERS)}\n… and ${more.toLocaleString()} more characters` : text;
  show('result', badge(outcome), html('pre', { tabindex: 0 }, shown));
}

/** @param {ToolResult} result */
function textOf(result) {
  if (!Array.isArray(result.content) || result.content.length === 0) {
    return JSON.stringify(result.structuredContent ?? result, null, 2);
  }
  return result.content.map((part) => (isText(part?.text) ? part.text : JSON.stringify(part, null, 2))).join('\n');
}

/** @param {unknown} value @returns {value is string} */
function isText(value) {
  return typeof value === 'string';
}
