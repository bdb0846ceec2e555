// The two ways in: the link of `plugin-host dashboard`, and the form for the admin token.

import { Refusal, signInWithLink, signInWithToken } from './api.js';
import { byId } from './dom.js';
import { tell, tellFailure } from './notices.js';
import { choose } from './projects.js';

/** @type {Record<number, string>} */
const WRONG_TOKEN = {
  401: 'The host did not accept that as its admin token. "plugin-host token" prints it.',
  403: 'That token is limited. The dashboard needs the admin token, which "plugin-host token" prints.',
};

const form = byId('sign-in', HTMLFormElement);
const token = byId('token', HTMLInputElement);

/** Runs `next` after each attempt to sign in, however it ended. @param {() => void} next */
export function afterEachSignIn(next) {
  addEventListener('hashchange', () => byLink().then(next));
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    byToken().then(next);
  });
  byLink().then(next);
}

/** @param {boolean} wanted */
export function showSignIn(wanted) {
  const appears = wanted && form.hidden;
  form.hidden = !wanted;
  if (appears) token.focus();
  if (!wanted) form.reset();
}

async function byLink() {
  tell('notice');
  try {
    const scope = await signInWithLink();
    if (scope) choose(scope);
  } catch (failure) {
    if (failure instanceof Refusal) tell('notice', `${failure.message}.`);
    else tellFailure('notice', 'The link was not checked', failure);
  }
}

async function byToken() {
  tell('notice');
  try {
    await signInWithToken(token.value.trim());
    form.reset();
  } catch (failure) {
    const verdict = failure instanceof Refusal && WRONG_TOKEN[failure.status];
    if (verdict) tell('notice', verdict);
    else tellFailure('notice', 'The token was not checked', failure);
    token.select();
  }
}
