// The commands and skills that a 1.x plugin's config hook has added.
import { attempt } from '../errors.js';
import { same } from '../host.js';
import { fillTemplate, prompt, skillPrompt } from '../prompts.js';
import { textOf, textPart } from '../results.js';

/** @import { Call } from '../calls.js' */
/** @import { Json, Offered, Setup } from '../types.js' */
/** @import { Trigger } from './plugin.js' */

const MAX_SKILL_DEPTH = 4;

/** @param {Setup} setup @param {Json} config as the plugin left it @param {Trigger} trigger */
export async function promptsOf(setup, config, trigger) {
  /** @type {Map<string, Offered<string>>} */
  const prompts = new Map();
  const known = setup.config.skills?.paths ?? [];
  for (const folder of Array.isArray(config.skills?.paths) ? config.skills.paths : []) {
    if (!known.includes(folder)) await attempt(`Reading the skills in ${folder}`, () => addSkills(prompts, folder, setup));
  }
  for (const [name, command] of Object.entries(config.command ?? {})) {
    if (typeof command?.template !== 'string' || same(command, setup.config.command?.[name])) continue;
    prompts.set(name, prompt(name, command.description, (call, text) => render(name, command.template, text, call, trigger)));
  }
  return prompts;
}

/** @param {string} command @param {string} template @param {string} text @param {Call} call @param {Trigger} trigger */
async function render(command, template, text, call, trigger) {
  const output = { parts: [textPart(fillTemplate(template, text))] };
  try {
    await trigger('command.execute.before', { command, sessionID: call.sessionID, arguments: text }, output);
  } catch (thrown) {
    // Plugins that carry out a command themselves say the outcome, and throw to stop the rest.
    if (!call.said.length) throw thrown;
    output.parts = [];
  }
  return [...call.said, textOf(output.parts)].filter(Boolean).join('\n\n');
}

/** @param {Map<string, Offered<string>>} prompts @param {string} root @param {Setup} setup */
async function addSkills(prompts, root, { project }) {
  const [fs, path] = await Promise.all([import('node:fs'), import('node:path')]);
  /** @param {string} folder @param {number} depth */
  function visit(folder, depth) {
    const file = path.join(folder, 'SKILL.md');
    if (fs.existsSync(file)) {
      const [, header = '', content] = /^\uFEFF?(?:---\r?\n(.*?)\r?\n---)?(.*)$/s.exec(fs.readFileSync(file, 'utf8')) ?? [];
      const name = field(header, 'name') ?? path.basename(folder);
      prompts.set(name, skillPrompt(name, field(header, 'description'), content, file));
    } else if (depth < MAX_SKILL_DEPTH && fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
      for (const entry of fs.readdirSync(folder).sort()) visit(path.join(folder, entry), depth + 1);
    }
  }
  visit(path.resolve(project.paths.directory, root.replace(/^~(?=[/\\])/, () => project.paths.home)), 0);
}

/** A text field of YAML front matter: plain, quoted or a block. @param {string} header @param {string} key */
function field(header, key) {
  const value = new RegExp(`^${key}:(.*(?:\\r?\\n[ \\t].*)*)`, 'm').exec(header)?.[1];
  return value?.trim().replace(/^[>|][+-]?\s+/, '').replace(/\s+/g, ' ').replace(/^(["'])(.*)\1$/, '$2') || undefined;
}
