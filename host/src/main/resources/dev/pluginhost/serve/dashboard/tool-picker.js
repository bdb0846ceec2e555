// Finds one tool among many: by words, by its server or plugin, and in a list that is grouped by them.

import { byId, html, show } from './dom.js';
import { isText } from './schema.js';
import { ownerKey } from './words.js';

/** @import { Tool } from './types.js' */

const search = byId('tool-search', HTMLInputElement);
const owners = byId('tool-owner', HTMLSelectElement);
const list = byId('tool', HTMLSelectElement);

/** @type {Tool[]} */
let tools = [];
let chosenName = '';
/** The key of the only owner that is listed, or empty. It stays while that owner has no tools. */
let onlyOwner = '';
/** @type {(tool: Tool) => void} */
let onPick = () => {};

search.addEventListener('input', draw);
search.addEventListener('keydown', (event) => {
  if (event.isComposing || !['Enter', 'ArrowDown'].includes(event.key)) return;
  event.preventDefault();
  enterList();
});
owners.addEventListener('change', () => {
  onlyOwner = owners.value;
  draw();
});
list.addEventListener('change', pick);
byId('to-tools', HTMLButtonElement).addEventListener('click', () => search.focus());
addEventListener('keydown', (event) => {
  const typing = event.target instanceof Element && event.target.matches('input, textarea');
  if (event.key !== '/' || typing || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  search.focus();
  search.select();
});

/** Runs `listener` when the person picks a tool. Nothing else ever picks one. @param {typeof onPick} listener */
export function whenPicked(listener) {
  onPick = listener;
}

/** @param {Tool[]} offered @param {string} chosen the name to mark */
export function offer(offered, chosen) {
  tools = offered;
  chosenName = chosen;
  draw();
}

/** Lists all tools of one owner, or with no key those of every owner. @param {string} key */
export function resetFilter(key = '') {
  search.value = '';
  onlyOwner = key;
  draw();
}

/** Takes the person to the tools of one owner. @param {string} key */
export function narrowTo(key) {
  resetFilter(key);
  enterList();
  byId('try', HTMLElement).scrollIntoView({ block: 'nearest' });
}

function enterList() {
  if (list.options.length === 0) return;
  list.focus();
  if (list.selectedIndex >= 0) return;
  list.value = [...list.options].find(({ value }) => value === search.value.trim())?.value ?? list.options[0].value;
  pick();
}

function pick() {
  const tool = tools.find(({ name }) => name === list.value);
  if (!tool) return;
  chosenName = tool.name;
  onPick(tool);
}

function draw() {
  const all = groupsOf(tools);
  if (onlyOwner && !all.has(onlyOwner)) all.set(onlyOwner, []);
  show(
    'tool-owner',
    html('option', { value: '' }, 'All'),
    ...[...all].map(([key, own]) => html('option', { 'data-key': key, value: key }, `${key} (${own.length})`)),
  );
  owners.value = onlyOwner;

  const words = search.value.toLowerCase().split(/\s+/);
  const found = tools.filter((tool) => (!onlyOwner || ownerKey(tool.owner) === onlyOwner) && mentions(tool, words));
  show('tool', ...[...groupsOf(found)].map(optionGroup));
  list.value = chosenName;
  show('tool-count', found.length < tools.length ? `${found.length} of ${tools.length}` : String(tools.length));
}

/** @param {Tool} tool @param {string[]} words */
function mentions({ name, title, description, owner }, words) {
  const text = [name, title, description, owner.name].filter(isText).join(' ').toLowerCase();
  return words.every((word) => text.includes(word));
}

/** By owner: servers, then plugins. @param {Tool[]} some */
function groupsOf(some) {
  /** @type {Map<string, Tool[]>} */
  const groups = new Map();
  const inOrder = some.toSorted(
    ({ owner: a }, { owner: b }) => b.kind.localeCompare(a.kind) || a.name.localeCompare(b.name),
  );
  for (const tool of inOrder) {
    const key = ownerKey(tool.owner);
    if (!groups.get(key)?.push(tool)) groups.set(key, [tool]);
  }
  return groups;
}

/** @param {[string, Tool[]]} group */
function optionGroup([key, own]) {
  const options = own.map(({ name }) => html('option', { 'data-key': name, value: name }, name));
  return html('optgroup', { 'data-key': key, label: key }, ...options);
}
