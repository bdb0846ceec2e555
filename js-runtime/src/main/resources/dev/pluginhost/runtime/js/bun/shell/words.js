// Turns a parsed word into arguments: tilde, variables, command substitution, braces and patterns.
const path = require('../../node/path.js');
const state = require('../../internal/state.js');

/** @typedef {import('./parser.js').Word} Word */

/**
 * @typedef {object} Surroundings
 * @property {string} cwd
 * @property {(name: string) => string} variable
 * @property {(script: import('./parser.js').Node) => Promise<string>} outputOf
 */

/** Only in an active piece do `*` and braces have a meaning. @typedef {{text: string, active?: boolean}} Piece */

/** Fails one command with status 1, and lets the script go on. */
class CommandError extends Error {}

/** @param {Word} word @param {Surroundings} surroundings @returns {Word} */
function withHome(word, { variable }) {
  const [first, ...rest] = word;
  if (!first || first.quoted || !('text' in first) || !/^~(\/|$)/.test(first.text)) return word;
  const home = variable(state.windows ? 'USERPROFILE' : 'HOME') || require('../../node/os.js').homedir();
  return [{ text: home, quoted: true }, { text: first.text.slice(1), quoted: false }, ...rest];
}

/**
 * Only the output of a command is split at white space. Bun leaves a variable's value whole.
 * @param {Word} word @param {Surroundings} surroundings @param {boolean} split
 */
async function fieldsOf(word, surroundings, split) {
  /** @type {Piece[][]} */
  const fields = [[]];
  const add = (/** @type {Piece} */ piece) => fields[fields.length - 1].push(piece);
  for (const part of withHome(word, surroundings)) {
    if ('text' in part) {
      add({ text: part.text, active: !part.quoted });
    } else if ('variable' in part) {
      const text = surroundings.variable(part.variable);
      if (text) add({ text });
    } else {
      const output = (await surroundings.outputOf(part.script)).replace(/(?:\r?\n)+$/, '');
      for (const [index, text] of (split && !part.quoted ? output.split(/[ \t\r\n]+/) : [output]).entries()) {
        if (index > 0) fields.push([]);
        if (text) add({ text });
      }
    }
  }
  return fields.filter((field) => field.length > 0);
}

/** @param {Piece[]} field */
const textOf = (field) => field.map((piece) => piece.text).join('');

/** @param {Piece} piece */
const asPattern = ({ text, active }) => text.replace(active ? /[\\?[\]()]/g : /[\\?[\]()*{},]/g, '\\$&');

/** @param {string} pattern */
const unescaped = (pattern) => pattern.replace(/\\(.)/gs, '$1');

/** Braces without a comma are text, as in `@{u}`. @param {string} pattern @returns {string[]} */
function alternativesOf(pattern) {
  /** @type {number[][]} For each open brace its own position, and those of its commas. */
  const open = [];
  /** @type {number[]} The same for the leftmost group, and then its end. */
  let marks = [Infinity];
  for (const { 0: char, index } of pattern.matchAll(/\\.|[{},]/gs)) {
    if (char === '{') open.push([index]);
    if (char === ',') open.at(-1)?.push(index);
    const closed = char === '}' ? open.pop() : undefined;
    if (closed && closed.length > 1 && closed[0] < marks[0]) marks = [...closed, index];
  }
  if (marks.length === 1) return [pattern];
  const [before, after] = [pattern.slice(0, marks[0]), pattern.slice(marks[marks.length - 1] + 1)];
  return marks.slice(1).flatMap((end, i) => alternativesOf(before + pattern.slice(marks[i] + 1, end) + after));
}

/** @param {string} given @param {string} cwd */
async function matchesOf(given, cwd) {
  const star = [...given.matchAll(/\\.|\*/gs)].find((match) => match[0] === '*');
  if (!star) return [unescaped(given)];
  const fixed = unescaped(given.slice(0, star.index));
  const folder = fixed.slice(0, Math.max(fixed.lastIndexOf('/'), fixed.lastIndexOf(path.sep)) + 1);
  const rest = asPattern({ text: fixed.slice(folder.length) }) + given.slice(star.index);
  const pattern = rest.replace(/\\.|[{}]/gs, (token) => (token.length === 1 ? `\\${token}` : token));
  const root = path.resolve(cwd, folder);
  const steps = require('../../internal/fs/scan.js').scan(pattern, { cwd: root, onlyFiles: false });
  const found = binding('files').exists(root)
    ? await Array.fromAsync(require('../../internal/steps.js').resultsInTurns(steps))
    : [];
  if (found.length === 0) throw new CommandError(`no matches found: ${unescaped(given)}`);
  return found.map((name) => folder + name.replaceAll(path.sep, '/')).sort();
}

/** @param {Word[]} words @param {Surroundings} surroundings */
async function expandAll(words, surroundings) {
  /** @type {string[][]} */
  const expanded = [];
  for (const word of words) {
    for (const field of await fieldsOf(word, surroundings, true)) {
      if (!field.some(({ text, active }) => active && /[*{]/.test(text))) expanded.push([textOf(field)]);
      else
        for (const each of alternativesOf(field.map(asPattern).join('')))
          expanded.push(await matchesOf(each, surroundings.cwd));
    }
  }
  return expanded.flat();
}

/** For a place that takes exactly one text. @param {Word} word @param {Surroundings} surroundings */
async function expandOne(word, surroundings) {
  return textOf((await fieldsOf(word, surroundings, false)).flat());
}

module.exports = { CommandError, expandAll, expandOne };
