const state = require('../internal/state.js');
const { lazyExports, lazyProxy } = require('../internal/lazy.js');
const { nextTick, whenSettled } = require('../internal/loop.js');

const validate = () => require('../internal/validate.js');
const PROMISIFIED = Symbol.for('nodejs.util.promisify.custom');

/** @param {any} original */
function promisify(original) {
  if (typeof original !== 'function')
    throw require('../internal/errors.js').invalidType('original', 'function', original);
  if (original[PROMISIFIED]) {
    const own = validate().checkType(original[PROMISIFIED], 'util.promisify.custom', 'function');
    return Object.defineProperty(own, PROMISIFIED, { value: own, configurable: true });
  }
  /** @type {string[] | undefined} */
  const names = original[Symbol.for('nodejs.util.promisify.results')];
  /** @this {unknown} @param {unknown[]} args */
  function promisified(...args) {
    return new Promise((resolve, reject) => {
      original.call(this, ...args, (/** @type {unknown} */ error, /** @type {unknown[]} */ ...results) => {
        if (error) reject(error);
        else resolve(names ? Object.fromEntries(names.map((name, i) => [name, results[i]])) : results[0]);
      });
    });
  }
  Object.setPrototypeOf(promisified, Object.getPrototypeOf(original));
  Object.defineProperty(promisified, PROMISIFIED, { value: promisified, configurable: true });
  // What cannot be redefined, such as `prototype`, stays as it is.
  for (const key of Reflect.ownKeys(original))
    Reflect.defineProperty(promisified, key, Reflect.getOwnPropertyDescriptor(original, key) ?? {});
  return promisified;
}
promisify.custom = PROMISIFIED;

/** @param {Function} original */
function callbackify(original) {
  validate().checkType(original, 'original', 'function');
  /** @param {unknown} reason */
  const falsy = (reason) =>
    Object.assign(
      require('../internal/errors.js').codedError('ERR_FALSY_VALUE_REJECTION', 'Promise was rejected with falsy value'),
      { reason },
    );
  /** @this {unknown} @param {any[]} args */
  function callbackified(...args) {
    const callback = validate().checkType(args.pop(), 'last argument', 'function').bind(this);
    whenSettled(
      original.apply(this, args),
      (value) => callback(null, value),
      (error) => callback(error || falsy(error)),
    );
  }
  return Object.defineProperties(callbackified, {
    length: { value: Number(original.length) + 1 },
    name: { value: `${original.name}Callbackified` },
  });
}

/** @param {Function} constructor @param {Function} parent */
function inherits(constructor, parent) {
  if (!constructor || !parent?.prototype) {
    validate().checkType(constructor, 'ctor', 'function');
    validate().checkObject(
      (parent ?? validate().checkType(parent, 'superCtor', 'function')).prototype,
      'superCtor.prototype',
    );
  }
  Object.defineProperty(constructor, 'super_', { value: parent, writable: true, configurable: true });
  Object.setPrototypeOf(constructor.prototype, parent.prototype);
}

/** @param {Function} original @param {string} message @param {string} [code] */
function deprecate(original, message, code) {
  if (code !== undefined) validate().checkType(code, 'code', 'string');
  let warned = false;
  /** @this {unknown} @param {unknown[]} args */
  function deprecated(...args) {
    if (code) require('../internal/deprecations.js').warnOnce(message, code);
    else if (!warned) process.emitWarning(message, 'DeprecationWarning');
    warned = true;
    return new.target ? Reflect.construct(original, args, new.target) : original.apply(this, args);
  }
  return Object.assign(deprecated, { prototype: original.prototype });
}

/** @param {string} section @param {(log: Function) => void} [callback] */
function debuglog(section, callback) {
  const name = section.toUpperCase();
  const wanted = (state.env.NODE_DEBUG ?? '').toUpperCase().split(',');
  const enabled = wanted.some((each) => (each.endsWith('*') ? name.startsWith(each.slice(0, -1)) : each === name));
  /** @param {unknown[]} args */
  function log(...args) {
    if (enabled)
      binding('realm').write(
        2,
        `${name} ${binding('os').pid()}: ${require('../internal/format.js').format(...args)}\n`,
      );
  }
  if (callback) nextTick(callback, log);
  return Object.assign(log, { enabled });
}

function getSystemErrorMap() {
  const { SYSTEM_ERRORS } = require('../internal/errors.js');
  return new Map(Object.entries(SYSTEM_ERRORS).map(([code, [number, text]]) => [-number, [code, text]]));
}

/** @param {AbortSignal} signal */
async function aborted(signal) {
  if (!signal.aborted) await require('./events.js').once(signal, 'abort');
}

/** @param {number} [frameCount] */
function getCallSites(frameCount = 10) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Error.prepareStackTrace = (_, sites) => sites;
  Error.stackTraceLimit = frameCount + 1;
  try {
    const sites = /** @type {NodeJS.CallSite[]} */ (/** @type {unknown} */ (new Error().stack));
    return sites.slice(1).map((site) => ({
      functionName: site.getFunctionName() ?? '',
      scriptName: site.getFileName() ?? '',
      lineNumber: site.getLineNumber(),
      columnNumber: site.getColumnNumber(),
    }));
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

/** @param {string} type */
function isType(type) {
  return (/** @type {unknown} */ value) => typeof value === type;
}

module.exports = {
  aborted,
  callbackify,
  debuglog,
  debug: debuglog,
  deprecate,
  getCallSites,
  getSystemErrorMap,
  inherits,
  promisify,
  types: lazyProxy(() => require('../internal/types.js'), {}),
  _extend: Object.assign,
  getSystemErrorName: (/** @type {number} */ errno) =>
    getSystemErrorMap().get(errno)?.[0] ?? `Unknown system error ${errno}`,
  getSystemErrorMessage: (/** @type {number} */ errno) =>
    getSystemErrorMap().get(errno)?.[1] ?? `Unknown system error ${errno}`,
  /** @param {unknown} first @param {unknown} second */
  isDeepStrictEqual: (first, second) => require('../internal/deep-equal.js').deepEqual(first, second, 'strict'),
  toUSVString: (/** @type {unknown} */ text) => String(text).toWellFormed(),
  ...lazyExports(() => require('../internal/format.js'), 'format', 'formatWithOptions'),
  ...lazyExports(() => require('../internal/inspect.js'), 'inspect'),
  ...lazyExports(() => require('../internal/parse-args.js'), 'parseArgs'),
  ...lazyExports(() => require('../internal/env-file.js'), 'parseEnv'),
  ...lazyExports(() => require('../internal/terminal-text.js'), 'stripVTControlCharacters', 'styleText'),
  ...lazyExports(() => require('../web/text.js'), 'TextDecoder', 'TextEncoder'),

  // Deprecated, but older packages still use them.
  /** @param {unknown[]} args */
  log(...args) {
    const now = new Date();
    const time = `${now.getDate()} ${now.toDateString().slice(4, 7)} ${now.toTimeString().slice(0, 8)}`;
    process.stdout.write(`${time} - ${require('../internal/format.js').format(...args)}\n`);
  },
  isBoolean: isType('boolean'),
  isFunction: isType('function'),
  isNumber: isType('number'),
  isString: isType('string'),
  isSymbol: isType('symbol'),
  isUndefined: isType('undefined'),
  isArray: Array.isArray,
  isBuffer: (/** @type {unknown} */ value) => Buffer.isBuffer(value),
  isDate: (/** @type {unknown} */ value) => value instanceof Date,
  isError: (/** @type {unknown} */ value) => value instanceof Error,
  isNull: (/** @type {unknown} */ value) => value === null,
  isNullOrUndefined: (/** @type {unknown} */ value) => value == null,
  isObject: (/** @type {unknown} */ value) => typeof value === 'object' && value !== null,
  isPrimitive: (/** @type {unknown} */ value) => Object(value) !== value,
  isRegExp: (/** @type {unknown} */ value) => value instanceof RegExp,
};
