// Hands a script that is beyond Bun's language to the machine's bash. Interpolated values travel as
// arguments, never in the script's text.
const path = require('../../node/path.js');
const state = require('../../internal/state.js');
const { unsupported } = require('../../internal/unsupported.js');
const { which } = require('../../internal/which.js');

/** Linux limits an argument to 128 KiB, so a longer value is passed in pieces. */
const PIECES = /.{1,30000}/gsu;
/** After any backslashes: a value, a variable, or what opens or closes a quotation or a comment. */
const TOKENS = /(\\*)(\0(\d+)\0|(?<!\$)\$([A-Za-z_]\w*)|\$\(|(?<!\S)#|['"`()\n])/g;
/** @type {Record<string, string>} */
const CLOSERS = { '$(': ')', '(': ')', '#': '\n', "'": "'", '"': '"', '`': '`' };

/** On Windows the bash on the PATH is often that of WSL, which sees other files. Git's is wanted. */
function findBash() {
  const git = state.windows && which('git');
  const candidates = git ? [path.join(git, '../../bin/bash')] : ['bash', '/bin/bash', 'sh', '/bin/sh'];
  return candidates.map((candidate) => which(candidate)).find(Boolean);
}

/**
 * @param {string} bash @param {string} source @param {any[]} values as the parser takes them
 * @returns {import('./parser.js').Command}
 */
function bashCommand(bash, source, values) {
  /** @type {string[]} */
  const args = [];
  /** @type {import('./parser.js').Redirect[]} */
  const redirects = [];
  /** @type {string[]} What would close each open quotation, innermost last. */
  const open = [];
  let names = 0;
  let prelude = 'shopt -s globstar 2>/dev/null;';

  /** @param {string} text @param {string | undefined} inner */
  function reference(text, inner) {
    const home = inner === '"' || inner === "'" ? '' : (/^~(\/|$)/.exec(text)?.[0] ?? '');
    if (home && home === text) return home;
    // A function has arguments of its own, so the value needs a name.
    const name = `__value${names++}`;
    const pieces = text.slice(home.length).match(PIECES) ?? [];
    prelude += `${name}=${pieces.map((piece) => `\${${args.push(piece)}}`).join('')};`;
    // The second form is one word when bare, and adds no quotes inside quotes or a here-document.
    return inner === "'" ? `'"$${name}"'` : `${home}\${${name}+"$${name}"}`;
  }

  const fed = source.replace(/<\s*\0(\d+)\0/g, (all, index) => {
    if (typeof values[index] === 'string' || redirects.length > 0) return all;
    redirects.push({ descriptor: '0', operator: '<', target: [], content: values[index] });
    return '<&0';
  });
  const script = fed.replace(TOKENS, (all, slashes, token, index, variable) => {
    const inner = open.at(-1);
    const escaped = inner !== "'" && slashes.length % 2 === 1;
    if (index) {
      if (typeof values[index] !== 'string') throw unsupported('A buffer other than one input, in a script for bash,');
      return slashes + (escaped ? '\\' : '') + reference(values[index], inner);
    }
    if (escaped) return all;
    if (token === inner) open.pop();
    else if (inner === "'" || inner === '\n' || (inner === '"' && token !== '$(' && token !== '`')) return all;
    else if (CLOSERS[token]) open.push(CLOSERS[token]);
    // Bun neither splits a variable's value into words nor expands patterns in it.
    return variable ? `${slashes}\${${variable}:+"$${variable}"}` : all;
  });
  const words = [bash, '-c', `${prelude}set --;${script}`, 'bun', ...args].map((text) => [{ text, quoted: true }]);
  return { type: 'command', assignments: [], words, redirects };
}

module.exports = { bashCommand, findBash };
