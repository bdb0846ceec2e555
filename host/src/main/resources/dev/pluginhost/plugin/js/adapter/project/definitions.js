// The agents and commands that a project defines, in its config and in Markdown files.
import { messageOf } from '../errors.js';
import { log, request, same } from '../host.js';
import { load } from '../lazy.js';

/** @import { Json } from '../types.js' */
/** @typedef {Record<string, Json>} Entries by name, each in the shape of either version's config */

/** The field that the text of a Markdown file fills. */
const BODY = { agent: 'prompt', command: 'template' };

/**
 * The config's entries, with the Markdown files over them, and over those what the plugin changed.
 * @param {'agent' | 'command'} kind @param {Json} written the user's config @param {Json} edited as the plugin left it
 * @returns {Promise<Entries>}
 */
export async function definitionsOf(kind, written, edited) {
  const [before, after] = [written, edited].map((config) => entriesIn(config, kind));
  const entries = { ...before };
  for (const { name, file, text, primary } of await request('definitions', { kind })) {
    try {
      const [, header = '', body] = /^(?:---[ \t]*\r?\n(.*?)^---[ \t]*$)?(.*)/ms.exec(text) ?? [];
      entries[name] = { ...entries[name], ...frontMatter(header), [BODY[kind]]: body.trim(), ...(primary && { mode: 'primary' }) };
    } catch (thrown) {
      log('warn', `${file} is passed over, since its front matter is not YAML: ${messageOf(thrown)}`);
    }
  }
  for (const name of Object.keys(before)) if (!after[name]) delete entries[name];
  for (const [name, entry] of Object.entries(after)) {
    const changes = Object.entries(entry).filter(([key, value]) => !same(value, before[name]?.[key]));
    entries[name] = { ...entries[name], ...Object.fromEntries(changes) };
  }
  return entries;
}

/** @param {Json} config @param {'agent' | 'command'} kind @returns {Entries} */
function entriesIn(config, kind) {
  const modes = Object.entries(kind === 'agent' ? (config.mode ?? {}) : {}).map(([name, mode]) => [name, { ...mode, mode: 'primary' }]);
  const all = [...Object.entries(config[kind] ?? {}), ...modes, ...Object.entries(config[`${kind}s`] ?? {})];
  return Object.fromEntries(all.filter(([, entry]) => Object(entry) === entry));
}

/** As OpenCode does, this forgives a colon in a value that has no quotes. @param {string} header */
function frontMatter(header) {
  if (!header.trim()) return {};
  const { YAML } = load('bun');
  try {
    return YAML.parse(header);
  } catch {
    return YAML.parse(header.replace(/^(\w+):[ \t]+([^"'[{\s].*:.*)$/gm, (_, key, value) => `${key}: ${JSON.stringify(value.trim())}`));
  }
}
