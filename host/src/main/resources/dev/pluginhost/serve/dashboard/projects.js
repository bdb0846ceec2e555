// Which scope the page shows. The choice outlasts a reload, and a time in which that scope is closed.

import { html } from './dom.js';
import { stateOfPlugin, toneOf } from './words.js';

/** @import { Scope } from './types.js' */

const CHOICE = 'plugin-host-project';

/** @type {{id: string, directory: string} | null} */
let choice = JSON.parse(sessionStorage.getItem(CHOICE) ?? 'null');

/** @param {Scope} scope */
export function choose({ id, directory }) {
  choice = { id, directory };
  sessionStorage.setItem(CHOICE, JSON.stringify(choice));
}

/** The chosen scope, or the first while that one is not open. @param {Scope[]} scopes */
export function shownOf(scopes) {
  if (!choice && scopes.length > 0) choose(scopes[0]);
  return scopes.find(({ id }) => id === choice?.id) ?? scopes.at(0);
}

/** @param {Scope[]} scopes @param {Scope} shown */
export function scopeButtons(scopes, shown) {
  return [
    ...scopes.map((scope) => scopeButton(scope, scope === shown)),
    choice && choice.id !== shown.id
      ? html('p', { class: 'quiet' }, `What you chose in ${choice.directory} is not open now.`)
      : undefined,
  ];
}

/** @param {Scope} scope @param {boolean} current */
function scopeButton({ id, kind, directory, toolsDigest, servers, plugins }, current) {
  const states = [...servers.map(({ state }) => state), ...plugins.map(stateOfPlugin)];
  const troubled = states.filter((state) => ['warn', 'bad'].includes(toneOf(state))).length;
  return html(
    'button',
    { 'data-key': id, 'data-scope': id, 'aria-current': String(current) },
    html('b', {}, directory),
    kind !== 'project' && html('span', { class: 'quiet' }, kind),
    !toolsDigest && html('span', { class: 'state bad' }, 'not served'),
    troubled > 0 && html('span', { class: 'state warn' }, `${troubled} in trouble`),
  );
}
