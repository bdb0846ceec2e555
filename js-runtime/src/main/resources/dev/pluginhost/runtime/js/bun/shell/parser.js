// Parses a template as a script in Bun's shell language. An interpolated value becomes a part of a
// word and is never read as source, so no quoting around it can make it a command.
const { unsupported } = require('../../internal/unsupported.js');

/**
 * @typedef {{text: string, quoted: boolean} | {variable: string, quoted: boolean} | {script: Node, quoted: boolean}} Part
 * @typedef {Part[]} Word
 * @typedef {{descriptor: string, operator: string, target: Word, content?: any}} Redirect
 * @typedef {{type: 'command', assignments: [string, Word][], words: Word[], redirects: Redirect[]}} Command
 * @typedef {Command
 *   | {type: 'sequence' | 'pipeline', items: Node[]}
 *   | {type: '&&' | '||', left: Node, right: Node}
 *   | {type: 'not', body: Node}
 *   | {type: 'subshell', body: Node, redirects: Redirect[]}
 *   | {type: 'if', condition: Node, yes: Node, no?: Node}
 *   | {type: 'test', words: Word[]}} Node
 */

/** Stands in the source for a value, by its index. */
const VALUE = /\0(\d+)\0/y;
const BLANKS = /(?:[ \t\r]|\\\r?\n)*(?:#[^\n]*)?/y;
const END_OF_WORD = /[ \t\r\n;&|<>()]|$/y;
const END_OF_LIST = /\)|(?:then|elif|else|fi)(?=[\s;&|)]|$)|$/y;
const REDIRECT = /([012&]?)(>>|>&|>|<)/y;
const BEYOND_BUN = /(?:for|while|until|case|function|\{)(?=\s)/y;
/** Commands that bash has built in, and that no program could stand in for. */
const BASH_COMMANDS = new Set(
  `. : alias builtin command compgen declare dirs disown eval exec getopts hash jobs let local mapfile popd pushd read
  readarray readonly return set shift shopt source time trap type typeset ulimit umask unalias unset wait`.split(/\s+/),
);
/** Starts of words that are plain text to Bun: a range, an array's element, `+=` and a further descriptor. */
const BASH_WORD = /[\w./-]*\{\w+\.\.\w|[A-Za-z_]\w*(?:\[\w+\]|\+)=|[3-9][<>]/y;

/** Its message names what only bash has. */
class BeyondBun extends Error {}

/** @param {any} value */
function isContent(value) {
  return value instanceof ArrayBuffer || ArrayBuffer.isView(value) || typeof value?.arrayBuffer === 'function';
}

class Parser {
  #source;
  #values;
  #at = 0;

  /** @param {string} source @param {any[]} values */
  constructor(source, values) {
    this.#source = source;
    this.#values = values;
  }

  script() {
    const script = this.#list();
    if (this.#at < this.#source.length) throw this.#expected('a command');
    return script;
  }

  /** @param {RegExp} pattern */
  #peek(pattern) {
    pattern.lastIndex = this.#at;
    return pattern.exec(this.#source);
  }

  /** @param {RegExp} pattern */
  #take(pattern) {
    const match = this.#peek(pattern);
    this.#at += match?.[0].length ?? 0;
    return match;
  }

  /** @param {RegExp} pattern */
  #token(pattern) {
    this.#take(BLANKS);
    return this.#take(pattern);
  }

  /** @param {string} what */
  #expected(what) {
    const rest = this.#source.slice(this.#at, this.#at + 20).replace(/\0\d*\0?/g, '${…}');
    return new SyntaxError(`Expected ${what} in the shell script, but found ${rest ? `"${rest}"` : 'its end'}`);
  }

  /** @returns {Node} */
  #list() {
    const items = [];
    for (;;) {
      while (this.#token(/[;\n]/y));
      if (this.#peek(END_OF_LIST)) return { type: 'sequence', items };
      items.push(this.#chain());
      if (this.#token(/&/y)) throw new BeyondBun('A background command');
      if (!this.#peek(/[;\n]/y) && !this.#peek(END_OF_LIST)) throw this.#expected('the end of a command');
    }
  }

  #chain() {
    let left = this.#pipeline();
    for (let operator; (operator = this.#token(/&&|\|\|/y));)
      left = { type: operator[0] === '&&' ? '&&' : '||', left, right: this.#pipeline() };
    return left;
  }

  /** @returns {Node} */
  #pipeline() {
    if (this.#token(/!(?=\s)/y)) return { type: 'not', body: this.#pipeline() };
    const items = [this.#stage()];
    while (this.#token(/\|(?!\|)/y)) items.push(this.#stage());
    return items.length === 1 ? items[0] : { type: 'pipeline', items };
  }

  /** @returns {Node} */
  #stage() {
    while (this.#token(/\n/y));
    const beyond = this.#peek(BEYOND_BUN);
    if (beyond) throw new BeyondBun(`"${beyond[0]}"`);
    if (this.#peek(/\(\(/y)) preferBash();
    if (this.#take(/if(?=\s)/y)) return this.#conditional();
    if (this.#take(/\[\[(?=\s)/y)) return this.#test();
    if (!this.#take(/\(/y)) return this.#command();
    const body = this.#listUntil(/\)/y, '")"');
    /** @type {Redirect[]} */
    const redirects = [];
    while (this.#redirectInto(redirects));
    return { type: 'subshell', body, redirects };
  }

  /** @param {RegExp} end @param {string} name */
  #listUntil(end, name) {
    const list = this.#list();
    if (!this.#take(end)) throw this.#expected(name);
    return list;
  }

  /** @returns {Node} */
  #conditional() {
    const condition = this.#listUntil(/then/y, '"then"');
    const yes = this.#list();
    if (this.#take(/elif/y)) return { type: 'if', condition, yes, no: this.#conditional() };
    if (this.#take(/else/y)) return { type: 'if', condition, yes, no: this.#listUntil(/fi/y, '"fi"') };
    if (!this.#take(/fi/y)) throw this.#expected('"fi"');
    return { type: 'if', condition, yes };
  }

  /** @returns {Node} */
  #test() {
    const words = [];
    while (!this.#token(/\]\]/y)) {
      if (this.#peek(END_OF_WORD)) throw this.#expected('"]]"');
      words.push(this.#word());
    }
    if (!isBunTest(words)) preferBash();
    return { type: 'test', words };
  }

  #command() {
    /** @type {Command} */
    const command = { type: 'command', assignments: [], words: [], redirects: [] };
    const start = this.#at;
    for (;;) {
      if (this.#redirectInto(command.redirects)) continue;
      if (this.#peek(END_OF_WORD)) break;
      if (this.#peek(BASH_WORD)) preferBash();
      const name = command.words.length === 0 && this.#take(/([A-Za-z_]\w*)=/y)?.[1];
      if (name) command.assignments.push([name, this.#word()]);
      else command.words.push(this.#word());
    }
    if (this.#at === start) throw this.#expected('a command');
    if (BASH_COMMANDS.has(textOf(command.words[0] ?? []))) preferBash();
    return command;
  }

  /** @param {Redirect[]} redirects */
  #redirectInto(redirects) {
    const match = this.#token(REDIRECT);
    if (!match) return false;
    if (this.#peek(/[<(]/y)) throw new BeyondBun('A here-document or a process substitution');
    this.#take(BLANKS);
    if (match[2] === '>&' && !this.#peek(/[12]\b/y)) preferBash();
    if (this.#peek(END_OF_WORD)) throw this.#expected('a file to redirect to');
    const operator = match[2];
    const descriptor = match[1] || (operator === '<' ? '0' : '1');
    const content = this.#values[Number(this.#peek(VALUE)?.[1])];
    if (typeof content === 'object') this.#take(VALUE);
    redirects.push(
      typeof content === 'object'
        ? { descriptor, operator, target: [], content }
        : { descriptor, operator, target: this.#word() },
    );
    return true;
  }

  #word() {
    /** @type {Word} */
    const parts = [];
    while (!this.#peek(END_OF_WORD)) {
      if (this.#take(/'/y)) parts.push(...this.#quoted(/'/y, () => this.#value() ?? literal(this.#take(/[^'\0]+/y))));
      else if (this.#take(/"/y)) parts.push(...this.#quoted(/"/y, () => this.#inDoubleQuotes()));
      else if (!this.#take(/\\\r?\n/y)) parts.push(...this.#bare(parts.length === 0));
    }
    return parts;
  }

  /** @param {RegExp} end @param {() => Part} next */
  #quoted(end, next) {
    /** @type {Word} */
    const parts = [{ text: '', quoted: true }];
    while (!this.#take(end)) {
      if (this.#at === this.#source.length) throw this.#expected('a closing quote');
      parts.push(next());
    }
    return parts;
  }

  /** @returns {Part} */
  #inDoubleQuotes() {
    return (
      this.#value() ?? this.#substitution(true) ?? literal(this.#take(/\\(?:\r?\n()|(["$`\\]))|[^"$`\\\0]+|[$\\]/y))
    );
  }

  /** @param {boolean} first @returns {Part[]} */
  #bare(first) {
    const value = this.#value();
    // As in Bun, a tilde that starts a word is expanded even if a value brought it.
    const tilde = first && value && /^~(\/|$)/.test(value.text);
    if (tilde)
      return [
        { text: '~', quoted: false },
        { text: value.text.slice(1), quoted: true },
      ];
    const part = value ?? this.#substitution(false);
    if (part) return [part];
    const escaped = this.#take(/\\([^\0])/y);
    return [
      escaped ? literal(escaped) : { ...literal(this.#take(/[^ \t\r\n;&|<>()'"$`\\\0]+|[$\\]/y)), quoted: false },
    ];
  }

  #value() {
    const match = this.#take(VALUE);
    if (!match) return undefined;
    const text = this.#values[Number(match[1])];
    if (typeof text !== 'string')
      throw new TypeError('A buffer, a blob or a response can only follow < or > in a shell script');
    return { text, quoted: true };
  }

  /** @param {boolean} quoted @returns {Part | undefined} */
  #substitution(quoted) {
    const variable = this.#take(/\$(?:([A-Za-z_]\w*|[\d?])|\{([A-Za-z_]\w*)\})/y);
    if (variable) return { variable: variable[1] ?? variable[2], quoted };
    if (this.#peek(/\$(?:\{|\(\()/y)) throw new BeyondBun('Arithmetic or an operator on a variable');
    if (this.#peek(quoted ? /\$\$/y : /\$[$']/y)) preferBash();
    if (this.#take(/\$\(/y)) return { script: this.#listUntil(/\)/y, '")"'), quoted };
    if (!this.#peek(/`/y)) return undefined;
    const backticks = this.#take(/`([^`]*)`/y);
    if (!backticks) throw this.#expected('a closing backtick');
    return { script: new Parser(backticks[1], this.#values).script(), quoted };
  }
}

/** For what bash understands, and Bun would take for text or fail on later. Without a bash, it does that. */
function preferBash() {
  if (require('./bash.js').findBash()) throw new BeyondBun();
}

/** @param {Word} word */
function textOf(word) {
  return word.map((part) => ('text' in part ? part.text : '$')).join('');
}

/** @param {Word[]} words */
function isBunTest(words) {
  if (words.length === 2) return /^-[efdczn]$/.test(textOf(words[0]));
  const isPattern = words[2]?.some((part) => !part.quoted && /[*?[]/.test(textOf([part])));
  return words.length === 3 && /^[=!]?=$/.test(textOf(words[1])) && !isPattern;
}

/** What a match has captured, or else all of it. @param {RegExpExecArray | null} match */
function literal(match) {
  return { text: match?.[1] ?? match?.[2] ?? match?.[0] ?? '', quoted: true };
}

/** @param {string} text */
function withoutNull(text) {
  if (text.includes('\0')) throw require('../../internal/errors.js').invalidValue('script', text);
  return text;
}

/** @param {readonly string[]} texts @param {any[]} interpolated */
function parse(texts, interpolated) {
  /** @type {any[]} */
  const values = [];

  /** @param {any} value @returns {string} */
  function sourceOf(value) {
    if (Array.isArray(value)) return value.map(sourceOf).join(' ');
    if (typeof value?.raw === 'string') return withoutNull(value.raw);
    const isFile = isContent(value) && typeof value.exists === 'function';
    return `\0${values.push(isContent(value) && !isFile ? value : withoutNull(String(isFile ? value.name : value))) - 1}\0`;
  }

  const pieces = texts.map(
    (text, index) => withoutNull(text) + (index < interpolated.length ? sourceOf(interpolated[index]) : ''),
  );
  const source = pieces.join('');
  try {
    return new Parser(source, values).script();
  } catch (error) {
    // What is a syntax error here, such as the definition of a function, may be none to bash.
    if (!(error instanceof BeyondBun || error instanceof SyntaxError)) throw error;
    const { bashCommand, findBash } = require('./bash.js');
    const bash = findBash();
    if (bash) return bashCommand(bash, source, values);
    throw error instanceof BeyondBun ? unsupported(`${error.message} in Bun.$`) : error;
  }
}

module.exports = { parse };
