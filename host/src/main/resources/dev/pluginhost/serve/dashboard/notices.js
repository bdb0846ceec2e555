// Says why something did not work, and takes back "the host does not answer" once it does.

import { isSignedOut, Silence } from './api.js';
import { show } from './dom.js';

/** The ids of the elements that tell of a silent host. @type {Set<string>} */
const aboutSilence = new Set();

/** Replaces what the element with this id says. @param {string} id @param {...import('./dom.js').Child} content */
export function tell(id, ...content) {
  aboutSilence.delete(id);
  show(id, ...content);
}

/** @param {string} id @param {string} what what did not happen @param {Error} failure */
export function tellFailure(id, what, failure) {
  // The sign-in form has come up, and says it better.
  if (isSignedOut(failure)) return;
  tell(id, `${what}. ${failure.message}.`);
  if (failure instanceof Silence) aboutSilence.add(id);
}

export function hostHasAnswered() {
  for (const id of aboutSilence) tell(id);
}
