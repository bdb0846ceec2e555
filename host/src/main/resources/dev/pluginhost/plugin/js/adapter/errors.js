// Whatever a plugin throws, as text.
import { log } from './host.js';
import { load } from './lazy.js';

const MAX_CAUSES = 10;

/** @param {any} thrown @returns {string} */
export function messageOf(thrown) {
  if (typeof thrown?.message === 'string' && thrown.message) return thrown.message;
  return Object(thrown) === thrown && !(thrown instanceof Error) ? load('node:util').inspect(thrown) : String(thrown);
}

/** @param {string} line */
const isOwnFrame = (line) => /^\s+at .*:\d+:\d+\)?$/.test(line) && !/\$bundled|runtime:|<builtin>|[( ](native|unknown|node|bun|internal):/.test(line);

/** @param {any} thrown */
const linesOf = (thrown) => String(thrown?.stack ?? '').split('\n');

/** The stacks of an error and its causes, down to where the host called the plugin. @param {any} thrown */
function stacksOf(thrown) {
  const stacks = [];
  for (let error = thrown, depth = 0; error && depth < MAX_CAUSES; error = error.cause, depth++) {
    const lines = linesOf(error);
    const stack = lines.slice(0, lines.findLastIndex(isOwnFrame) + 1).join('\n');
    if (stack) stacks.push(stack.includes(messageOf(error)) ? stack : `${messageOf(error)}\n${stack}`);
  }
  return stacks.join('\nCaused by: ');
}

/** Logs the whole stack, of which a caller gets one frame. @param {string} what @param {unknown} thrown */
export function logStack(what, thrown) {
  const stacks = stacksOf(thrown);
  if (stacks) log('info', `${what} threw: ${stacks}`);
}

/** The message, and the nearest place in the plugin's own code. @param {any} thrown */
export function messageWithPlace(thrown) {
  const message = messageOf(thrown);
  const own = linesOf(thrown).find(isOwnFrame);
  return own && !(thrown instanceof SyntaxError && /:\d+:\d+/.test(message)) ? `${message} (${own.trim()})` : message;
}

/** Runs a callback whose failure must stop nothing else. @param {string} what @param {() => unknown} action */
export async function attempt(what, action) {
  try {
    await action();
  } catch (thrown) {
    log('warn', `${what} failed: ${stacksOf(thrown) || messageOf(thrown)}`);
  }
}
