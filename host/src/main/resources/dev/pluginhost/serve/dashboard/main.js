// Follows the host's overview, and draws it.

import { get, isSignedOut, messagesIn, post, whenSignedOut } from './api.js';
import { byId, html, onButton, show } from './dom.js';
import { closeLogin, logIn } from './login.js';
import { hostHasAnswered, tell, tellFailure } from './notices.js';
import { choose, scopeButtons, shownOf } from './projects.js';
import { afterEachSignIn, showSignIn } from './sign-in.js';
import { callTable, pluginTable, serverTable } from './tables.js';
import { narrowTo } from './tool-picker.js';
import { offerToolsOf } from './try-tool.js';
import { labelOf } from './words.js';

/** @import { Overview, Scope } from './types.js' */

const RETRY_AFTER = 1000;

/** The host repeats itself every few seconds, so this much silence means a dead connection. */
const SILENCE = 20_000;

/** @type {Overview | undefined} */
let overview;
/** @type {Scope | undefined} */
let scope;
let arrivedAt = 0;
let live = false;
let following = new AbortController();

onButton('scope', ({ scope: id, server, action, owner }) => {
  const clicked = overview?.scopes.find((one) => one.id === id);
  if (clicked) {
    choose(clicked);
    draw();
  } else if (scope && server && action) {
    act(scope.id, server, action);
  } else if (owner) {
    narrowTo(owner);
  }
});
whenSignedOut((hadPass) => {
  following.abort();
  overview = undefined;
  closeLogin();
  hostHasAnswered();
  if (hadPass) tell('notice', 'Your sign-in has expired, or the admin token has changed. Sign in again.');
  showConnection('neutral', 'signed out');
  showSignIn(true);
  draw();
});
afterEachSignIn(async () => {
  following.abort();
  following = new AbortController();
  const { signal } = following;
  while (!signal.aborted) {
    await follow(signal);
    await new Promise((resume) => setTimeout(resume, RETRY_AFTER));
  }
});
setInterval(() => live && draw(), 1000);

/** Draws overviews until the stream ends. @param {AbortSignal} unwanted */
async function follow(unwanted) {
  const stream = new AbortController();
  let watchdog = setTimeout(() => stream.abort(), SILENCE);
  try {
    for await (const next of messagesIn(await get(['events'], AbortSignal.any([unwanted, stream.signal])))) {
      if (unwanted.aborted) return;
      clearTimeout(watchdog);
      watchdog = setTimeout(() => stream.abort(), SILENCE);
      onOverview(next);
    }
  } catch (failure) {
    if (!unwanted.aborted && !isSignedOut(failure)) showConnection('bad', 'the host does not answer; trying again');
  } finally {
    clearTimeout(watchdog);
    stream.abort();
  }
}

/** @param {Overview} next */
function onOverview(next) {
  announceChanges(next);
  overview = next;
  arrivedAt = Date.now();
  hostHasAnswered();
  showConnection('good', 'live');
  showSignIn(false);
  draw();
}

/** @param {string} scopeId @param {string} server @param {string} action */
async function act(scopeId, server, action) {
  tell('notice');
  if (action === 'login') return logIn(scopeId, server);
  await post(['scopes', scopeId, 'servers', server, action]).catch((failure) =>
    tellFailure('notice', `Could not ${action === 'restart' ? 'reconnect' : action} ${server}`, failure),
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
  const before = scope?.servers ?? [];
  const after = next.scopes.find(({ id }) => id === scope?.id)?.servers ?? [];
  const changed = after.filter(({ name, state }) => before.some((old) => old.name === name && old.state !== state));
  if (changed.length > 0)
    show('announcement', changed.map(({ name, state }) => `${name}: ${labelOf(state)}`).join('. '));
}

function draw() {
  scope = shownOf(overview?.scopes ?? []);
  byId('no-scopes', HTMLElement).hidden = !overview || scope !== undefined;
  byId('scope', HTMLElement).hidden = !scope;
  show('version', overview?.version);
  if (!overview || !scope) return;
  show('scopes', ...scopeButtons(overview.scopes, scope));
  show('problems', ...scope.problems.map((problem) => html('p', { class: 'problem' }, problem)));
  show('servers', serverTable(scope.servers, overview.now + (live ? Date.now() - arrivedAt : 0)));
  show('plugins', pluginTable(scope.plugins));
  show('recent', callTable(scope.recent));
  offerToolsOf(scope);
}
