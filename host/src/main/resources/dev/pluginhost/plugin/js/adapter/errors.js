// Whatever a plugin throws, as text.
import { log } from './host.js';
import { load } from './lazy.js';

/** @param {any} thrown @returns {string} */
export function messageOf(thrown) {
  if (typeof thrown?.message === 'string' && thrown.message) return thrown.message;
  return Object(thrown) === thrown && !(thrown instanceof Error) ? load('node:util').inspect(thrown) : String(thrown);
}

/** The message, and the nearest place in the plugin's own code. @param {any} thrown */
export function messageWithPlace(thrown) {
  const message = messageOf(thrown);
  const frames = String(thrown?.stack ?? '').match(/^\s+at .*:\d+:\d+\)?$/gm) ?? [];
  const own = frames.find((frame) => !/\$bundled|runtime:|<builtin>/.test(frame));
  return own && !(thrown instanceof SyntaxError && /:\d+:\d+/.test(message)) ? `${message} (${own.trim()})` : message;
}

/** Runs a callback whose failure must stop nothing else. @param {string} what @param {() => unknown} action */
export async function attempt(what, action) {
  try {
    await action();
  } catch (thrown) {
    log('warn', `${what} failed: ${messageWithPlace(thrown)}`);
  }
}
