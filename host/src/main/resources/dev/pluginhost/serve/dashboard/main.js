// Signs in, follows the host's overview, and draws it.

import { get, messagesIn, post, Refusal, signInWithLink, signInWithToken } from './api.js';
import { byId, html, show } from './dom.js';
import { logIn } from './login.js';
import { callTable, pluginTable, serverTable } from './tables.js';
import { offerToolsOf } from './try-tool.js';
import { labelOf, toneOf } from './words.js';

/** @import { Overview, Scope } from './types.js' */

const RETRY_AFTER = 1000;

/** The host repeats itself every few seconds, so this much silence means a dead connection. */
const SILENCE = 20_000;

const signInForm = byId('sign-in', HTMLFormElement);

/** @type {Overview | undefined} */
let overview;
let arrivedAt = 0;
let live = false;
let chosenId = '';
let following = false;

addEventListener('hashchange', () => enter(signInWithLink()));
signInForm.addEventListener('submit', (event) => {
  event.preventDefault();
  const token = byId('token', HTMLInputElement).value.trim();
  signInForm.reset();
  enter(
    signInWithToken(token).catch(() => Promise.reject(new Error('The host did not accept that as its admin token'))),
  );
});
byId('scope', HTMLElement).addEventListener('click', ({ target }) => {
  const { scope, server, action } = (target instanceof Element && target.closest('button')?.dataset) || {};
  if (scope) {
    chosenId = scope;
    draw();
  } else if (server && action) {
    act(server, action);
  }
});
setInterval(() => live && draw(), 1000);
enter(signInWithLink());

/** @param {Promise<void>} signingIn */
async function enter(signingIn) {
  show('notice');
  await signingIn.catch((failure) => show('notice', failure.message));
  if (following) return;
  following = true;
  while (await follow()) await new Promise((resume) => setTimeout(resume, RETRY_AFTER));
  following = false;
}

/** Draws overviews until the stream ends, and tells whether to ask again. */
async function follow() {
  const stream = new AbortController();
  let watchdog = setTimeout(() => stream.abort(), SILENCE);
  try {
    for await (const next of messagesIn(await get(['events'], stream.signal))) {
      clearTimeout(watchdog);
      watchdog = setTimeout(() => stream.abort(), SILENCE);
      announceChanges(next);
      overview = next;
      arrivedAt = Date.now();
      showConnection('good', 'live');
      draw();
    }
  } catch (failure) {
    stream.abort();
    if (failure instanceof Refusal && failure.status === 401) {
      overview = undefined;
      showConnection('neutral', 'signed out');
      draw();
      byId('token', HTMLInputElement).focus();
      return false;
    }
    showConnection('bad', 'the host does not answer; trying again');
  } finally {
    clearTimeout(watchdog);
  }
  return true;
}

/** @param {string} server @param {string} action */
async function act(server, action) {
  show('notice');
  if (action === 'login') return logIn(chosenId, server);
  await post(['scopes', chosenId, 'servers', server, action]).catch((failure) =>
    show('notice', `${server}: ${failure.message}`),
  );
}

/** @param {string} tone @param {string} text */
function showConnection(tone, text) {
  live = tone === 'good';
  document.body.classList.toggle('stale', !live);
  byId('connection', HTMLElement).className = `state ${tone}`;
  show('connection', text);
}

/** For screen readers, to which a change in a table is silent. @param {Overview} next */
function announceChanges(next) {
  const [before, after] = [overview, next].map((one) => one?.scopes.find(({ id }) => id === chosenId)?.servers ?? []);
  const changed = after.filter(({ name, state }) => before.some((old) => old.name === name && old.state !== state));
  if (changed.length > 0)
    show('announcement', changed.map(({ name, state }) => `${name}: ${labelOf(state)}`).join('. '));
}

function draw() {
  const scopes = overview?.scopes ?? [];
  const scope = scopes.find(({ id }) => id === chosenId) ?? scopes.at(0);
  signInForm.hidden = overview !== undefined;
  byId('no-scopes', HTMLElement).hidden = !overview || scope !== undefined;
  byId('scope', HTMLElement).hidden = !scope;
  show('version', overview?.version);
  if (!overview || !scope) return;
  chosenId = scope.id;
  show('scopes', ...scopes.map(scopeButton));
  show('problems', ...scope.problems.map((problem) => html('p', { class: 'problem' }, problem)));
  show('servers', serverTable(scope.servers, overview.now + (live ? Date.now() - arrivedAt : 0)));
  show('plugins', pluginTable(scope.plugins));
  show('recent', callTable(scope.recent));
  offerToolsOf(scope);
}

/** @param {Scope} scope */
function scopeButton({ id, kind, directory, toolsDigest, servers, plugins }) {
  const states = [...servers.map(({ state }) => state), ...plugins.map(({ state }) => state.status)];
  const troubled = states.filter((state) => ['warn', 'bad'].includes(toneOf(state))).length;
  return html(
    'button',
    { 'data-key': id, 'data-scope': id, 'aria-current': String(id === chosenId) },
    html('b', {}, directory),
    kind !== 'project' && html('span', { class: 'quiet' }, kind),
    !toolsDigest && html('span', { class: 'state bad' }, 'not served'),
    troubled > 0 && html('span', { class: 'state warn' }, `${troubled} in trouble`),
  );
}
