// The dialog that leads through a remote server's OAuth login.

import { messagesIn, post, Silence } from './api.js';
import { byId, html, show } from './dom.js';

const dialog = byId('login', HTMLDialogElement);
const redirect = byId('redirect', HTMLInputElement);

/** @type {string[]} */
let route = [];
let following = new AbortController();

byId('login-close', HTMLButtonElement).addEventListener('click', closeLogin);
byId('login-redirect', HTMLFormElement).addEventListener('submit', async (event) => {
  event.preventDefault();
  try {
    await post([...route, 'redirect'], JSON.stringify({ address: redirect.value }));
  } catch (failure) {
    redirect.setCustomValidity(failure.message);
    redirect.reportValidity();
  }
});
redirect.addEventListener('input', () => redirect.setCustomValidity(''));
dialog.addEventListener('close', () => {
  // The host carries on with the login; only the page stops following it.
  following.abort();
  redirect.value = '';
  redirect.setCustomValidity('');
});

export function closeLogin() {
  dialog.close();
}

/** @param {string} scopeId @param {string} server */
export async function logIn(scopeId, server) {
  route = ['scopes', scopeId, 'servers', server, 'login'];
  following = new AbortController();
  const { signal } = following;
  show('login-title', `Log in to ${server}`);
  show('login-status', html('p', { class: 'quiet' }, 'Asking the server where to log in…'));
  dialog.showModal();
  try {
    for await (const step of messagesIn(await post(route, undefined, signal))) {
      if (step.done) return dialog.close();
      if (step.error) throw new Error(step.error);
      offer(new URL(step.address));
    }
    throw new Silence();
  } catch (failure) {
    const cause = failure instanceof Silence ? 'The page lost the host before the login had ended' : failure.message;
    if (!signal.aborted) show('login-status', html('p', { class: 'bad' }, cause));
  }
}

/** A server has written this address, so the link says where it leads. @param {URL} address */
function offer(address) {
  if (!['http:', 'https:'].includes(address.protocol)) throw new Error('The address of the login is no web address');
  const link = html(
    'a',
    { href: address.href, target: '_blank', rel: 'noopener noreferrer' },
    `Continue at ${address.host}`,
  );
  show('login-status', html('p', {}, link));
  byId('login-status', HTMLElement).querySelector('a')?.focus();
}
