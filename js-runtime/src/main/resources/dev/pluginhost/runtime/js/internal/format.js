const { inspect } = require('./inspect.js');

/** @param {any} value */
function hasOwnToString(value) {
  return [value.toString, value[Symbol.toPrimitive]].some(
    (method) => typeof method === 'function' && !Function.prototype.toString.call(method).includes('[native code]'),
  );
}

/** @param {(value: any) => number} convert */
function numeric(convert) {
  return (/** @type {unknown} */ value, /** @type {object} */ options) =>
    inspect(
      typeof value === 'symbol' ? NaN : typeof value === 'bigint' && convert !== parseFloat ? value : convert(value),
      { ...options, colors: false },
    );
}

/** @param {unknown} value */
function json(value) {
  try {
    return String(JSON.stringify(value));
  } catch (error) {
    if (/circular/i.test(error.message)) return '[Circular]';
    throw error;
  }
}

/** @type {Record<string, (value: any, options: object) => string>} */
const SPECIFIERS = {
  s(value, options) {
    if (typeof value === 'number' || typeof value === 'bigint') return inspect(value, { ...options, colors: false });
    return typeof value !== 'object' || value === null || hasOwnToString(value)
      ? String(value)
      : inspect(value, { ...options, depth: 0, colors: false });
  },
  d: numeric(Number),
  i: numeric((value) => parseInt(value)),
  f: numeric(parseFloat),
  j: json,
  o: (value, options) => inspect(value, { ...options, depth: 4, showHidden: true }),
  O: (value, options) => inspect(value, options),
  c: () => '',
};

/** @param {object} options @param {unknown[]} args */
function formatWithOptions(options, ...args) {
  if (typeof options !== 'object' || options === null)
    throw require('./errors.js').invalidType('inspectOptions', 'object', options);
  const [first, ...rest] = args;
  const show = (/** @type {unknown} */ value) => (typeof value === 'string' ? value : inspect(value, options));
  if (typeof first !== 'string' || rest.length === 0) return args.map(show).join(' ');
  const text = first.replace(/%([sdifjoOc%])/g, (specifier, letter) => {
    if (letter === '%') return letter;
    return rest.length === 0 ? specifier : SPECIFIERS[letter](rest.shift(), options);
  });
  return [text, ...rest.map(show)].join(' ');
}

/** @param {unknown[]} args */
function format(...args) {
  return formatWithOptions({}, ...args);
}

module.exports = { format, formatWithOptions };
