const { codedError } = require('./errors.js');

/** @typedef {{type: 'string' | 'boolean', short?: string, multiple?: boolean, default?: unknown}} Option */

/** @param {string} code @param {string} message */
function invalid(code, message) {
  return codedError(`ERR_PARSE_ARGS_${code}`, message, TypeError);
}

/**
 * util.parseArgs, without its tokens.
 * @param {{args?: string[], options?: Record<string, Option>, strict?: boolean, allowPositionals?: boolean, tokens?: boolean}} [config]
 */
function parseArgs({
  args = process.argv.slice(2),
  options = {},
  strict = true,
  allowPositionals = !strict,
  tokens,
} = {}) {
  if (tokens) throw require('./unsupported.js').unsupported('node:util.parseArgs with tokens');
  const values = Object.create(null);
  const positionals = [];
  const queue = [...args];

  /** @param {string} name @param {string} written @param {string | undefined} inline */
  function store(name, written, inline) {
    const option = Object.hasOwn(options, name) ? options[name] : undefined;
    if (strict && !option) throw invalid('UNKNOWN_OPTION', `Unknown option '${written}'`);
    const value = inline ?? (option?.type === 'string' ? queue.shift() : undefined) ?? true;
    if (strict && typeof value !== option?.type)
      throw invalid('INVALID_OPTION_VALUE', `Option '${written}' takes a ${option?.type}`);
    values[name] = option?.multiple ? [...(values[name] ?? []), value] : value;
  }

  for (let arg = queue.shift(); arg !== undefined; arg = queue.shift()) {
    if (arg === '--') {
      positionals.push(...queue.splice(0));
    } else if (arg.startsWith('--')) {
      const [written, ...inline] = arg.split('=');
      store(written.slice(2), written, inline.length > 0 ? inline.join('=') : undefined);
    } else if (arg[0] === '-' && arg.length > 1) {
      const [letter, rest] = [arg[1], arg.slice(2)];
      const name = Object.keys(options).find((each) => options[each].short === letter) ?? letter;
      const takesRest = options[name]?.type === 'string';
      if (rest && !takesRest) queue.unshift(`-${rest}`);
      store(name, `-${letter}`, rest && takesRest ? rest : undefined);
    } else {
      positionals.push(arg);
    }
  }
  if (!allowPositionals && positionals.length > 0)
    throw invalid('UNEXPECTED_POSITIONAL', `Unexpected argument '${positionals[0]}'`);
  for (const [name, option] of Object.entries(options))
    if (option.default !== undefined) values[name] ??= option.default;
  return { values, positionals };
}

module.exports = { parseArgs };
