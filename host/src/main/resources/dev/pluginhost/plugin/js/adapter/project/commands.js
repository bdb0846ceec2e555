// A project's commands, as OpenCode lists them.
import { definitionsOf } from './definitions.js';

/** @import { Json } from '../types.js' */

/** Their templates are OpenCode's own, and are left out. */
const BUILT_IN = {
  init: { description: 'Writes AGENTS.md.' },
  review: { description: 'Reviews changes.', subtask: true },
};

/** @param {Json} written the user's config @param {Json} edited as the plugin left it */
export async function commandsOf(written, edited) {
  /** @type {Record<string, Json>} */
  const all = { ...BUILT_IN, ...(await definitionsOf('command', written, edited)) };
  return Object.entries(all).map(([name, { description, agent, model, subtask, template = '' }]) => {
    const hints = [...new Set(String(template).match(/\$(\d+|ARGUMENTS)/g))].sort();
    return { name, description, agent, model, subtask, template, source: 'command', hints };
  });
}
