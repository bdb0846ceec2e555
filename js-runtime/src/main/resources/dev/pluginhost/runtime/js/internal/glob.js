// Glob patterns with *, **, ?, [sets] and {alternatives}, and for Node also groups such as @(a|b).
// Paths are separated by slashes.

/**
 * @typedef {object} Syntax
 * @property {boolean} [dot] whether a wildcard matches a leading dot
 * @property {boolean} [node] Node's dialect, which has groups and no negation, and where `a/**` finds `a` too
 */

/** @param {string} pattern @returns {string[]} */
function expandBraces(pattern) {
  const group = /(?<!\\)\{((?:[^{}\\]|\\.)*)\}/.exec(pattern);
  if (!group) return [pattern];
  const [before, after] = [pattern.slice(0, group.index), pattern.slice(group.index + group[0].length)];
  return [...new Set(group[1].split(/(?<!\\),/).flatMap((choice) => expandBraces(before + choice + after)))];
}

/** @param {string} text */
function wildcardsSource(text) {
  return text.replace(/\\(.)|\[([!^]?)(\]?[^\]]*)\]|\*+|[^\w]/gsu, (token, escaped, negated, set) => {
    if (set) return `[${negated ? '^/' : ''}${set.replace(/[[\]]/g, '\\$&')}]`;
    if (token[0] === '*') return '[^/]*';
    if (token === '?') return '[^/]';
    return `\\u{${(escaped ?? token).codePointAt(0).toString(16)}}`;
  });
}

/** Splits a text around its first group. @param {string} text */
function firstGroup(text) {
  const start = text.search(/(?<!\\)[?*+@!]\(/);
  if (start < 0) return undefined;
  const choices = [];
  for (let at = start + 2, from = at, depth = 0; at < text.length; at++) {
    const character = text[at];
    if (depth === 0 && (character === '|' || character === ')')) {
      choices.push(text.slice(from, at));
      from = at + 1;
      if (character === ')')
        return { before: text.slice(0, start), kind: text[start], choices, after: text.slice(from) };
    } else if (character === '\\') at++;
    else if (character === '(') depth++;
    else if (character === ')') depth--;
  }
  return undefined;
}

/** @param {string} text @returns {string} */
function groupsSource(text) {
  const group = firstGroup(text);
  if (!group) return wildcardsSource(text);
  const any = `(?:${group.choices.map(groupsSource).join('|')})`;
  const after = groupsSource(group.after);
  const source = group.kind === '!' ? `(?!${any}${after}(?:/|$))[^/]*` : any + group.kind.replace('@', '');
  return wildcardsSource(group.before) + source + after;
}

/** @param {string} segment @param {Syntax} syntax */
function segmentSource(segment, { dot, node }) {
  const source = node ? groupsSource(segment) : wildcardsSource(segment);
  return dot || /^(\.|[?*+@]\((.*\|)?\.)/.test(segment) ? source : `(?!\\.)${source}`;
}

/** @param {string} pattern @param {Syntax} syntax */
function alternativesOf(pattern, { node }) {
  if (node && /\[:\w+:\]|\{-?\w+\.\.-?\w+(\.\.\d+)?\}/.test(pattern))
    throw require('./unsupported.js').unsupported('A glob pattern with a [:class:] or a {1..9} range');
  return expandBraces(pattern);
}

/** @param {string} pattern @param {Syntax} syntax @returns {(path: string) => boolean} */
function matcher(pattern, syntax) {
  if (pattern[0] === '!' && !syntax.node) {
    const matches = matcher(pattern.slice(1), syntax);
    return (text) => !matches(text);
  }
  const any = segmentSource('*', syntax);
  const sources = alternativesOf(pattern, syntax).map((alternative) =>
    alternative.split('/').map((segment, index, { length }) => {
      const last = index === length - 1;
      if (segment === '**') return `(?:${any}/)*${last ? any : ''}`;
      return segmentSource(segment, syntax) + (last ? '' : '/');
    }),
  );
  const expression = new RegExp(`^(?:${sources.map((parts) => parts.join('')).join('|')})$`, 'u');
  return (text) => expression.test(text);
}

module.exports = { alternativesOf, expandBraces, matcher, segmentSource };
