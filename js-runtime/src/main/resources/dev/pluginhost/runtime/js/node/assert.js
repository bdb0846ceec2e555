const { deepEqual } = require('../internal/deep-equal.js');

/** @typedef {string | Error} Message */

const show = (/** @type {unknown} */ value) => require('../internal/inspect.js').inspect(value, { depth: 6 });

class AssertionError extends Error {
  name = 'AssertionError';
  code = 'ERR_ASSERTION';

  /** @param {{message?: string, actual?: unknown, expected?: unknown, operator?: string}} details */
  constructor({ message, actual, expected, operator }) {
    super(message ?? `${show(actual)} ${operator} ${show(expected)}`);
    Object.assign(this, { generatedMessage: message === undefined, actual, expected, operator });
  }
}

/**
 * @param {Message | undefined} message
 * @param {string} operator
 * @param {unknown} [actual]
 * @param {unknown} [expected]
 */
function failure(message, operator, actual, expected) {
  return message instanceof Error ? message : new AssertionError({ message, actual, expected, operator });
}

/** @param {string} operator @param {(actual: any, expected: any) => boolean} holds */
function comparison(operator, holds) {
  /** @param {unknown} actual @param {unknown} expected @param {Message} [message] */
  return (actual, expected, message) => {
    if (!holds(actual, expected)) throw failure(message, operator, actual, expected);
  };
}

/** @param {any} error @param {any} expected a class, a predicate, a pattern, or properties to compare */
function isExpected(error, expected) {
  if (expected instanceof RegExp) return expected.test(String(error));
  if (typeof expected === 'function') {
    if (expected.prototype && error instanceof expected) return true;
    return expected !== Error && !(expected.prototype instanceof Error) && expected(error) === true;
  }
  const keys = [...Object.keys(expected), ...(expected instanceof Error ? ['name', 'message'] : [])];
  return keys.every((key) =>
    expected[key] instanceof RegExp && typeof error?.[key] === 'string'
      ? expected[key].test(error[key])
      : deepEqual(error?.[key], expected[key], 'strict'),
  );
}

/** @param {() => unknown} action @returns {unknown[]} what it threw, if anything */
function attempt(action) {
  try {
    action();
    return [];
  } catch (error) {
    return [error];
  }
}

/** @param {Promise<unknown> | (() => Promise<unknown>)} action @returns {Promise<unknown[]>} */
function attemptAsync(action) {
  return (typeof action === 'function' ? action() : action).then(
    () => [],
    (error) => [error],
  );
}

/** @param {unknown[]} thrown @param {string} kind @param {any} [expected] @param {Message} [message] */
function expectFailure(thrown, kind, expected, message) {
  if (typeof expected === 'string') [expected, message] = [undefined, expected];
  if (thrown.length === 0) throw failure(message ?? `Missing expected ${kind}.`, 'throws');
  if (expected !== undefined && !isExpected(thrown[0], expected)) throw failure(message, 'throws', thrown[0], expected);
}

/** @param {unknown[]} thrown @param {string} kind */
function expectSuccess(thrown, kind) {
  if (thrown.length > 0) throw failure(`Got unwanted ${kind}: ${String(thrown[0])}`, 'doesNotThrow', thrown[0]);
}

/** @param {unknown} value @param {Message} [message] */
function ok(value, message) {
  if (!value) throw failure(message, '==', value, true);
}

const assertions = {
  AssertionError,
  ok,
  // eslint-disable-next-line eqeqeq -- loose equality is what it means
  equal: comparison('==', (a, b) => a == b || Object.is(a, b)),
  // eslint-disable-next-line eqeqeq -- as above
  notEqual: comparison('!=', (a, b) => a != b && !Object.is(a, b)),
  strictEqual: comparison('strictEqual', Object.is),
  notStrictEqual: comparison('notStrictEqual', (a, b) => !Object.is(a, b)),
  deepEqual: comparison('deepEqual', (a, b) => deepEqual(a, b, 'loose')),
  notDeepEqual: comparison('notDeepEqual', (a, b) => !deepEqual(a, b, 'loose')),
  deepStrictEqual: comparison('deepStrictEqual', (a, b) => deepEqual(a, b, 'strict')),
  notDeepStrictEqual: comparison('notDeepStrictEqual', (a, b) => !deepEqual(a, b, 'strict')),
  match: comparison('match', (text, pattern) => typeof text === 'string' && pattern.test(text)),
  doesNotMatch: comparison('doesNotMatch', (text, pattern) => typeof text === 'string' && !pattern.test(text)),
  /** @param {Message} [message] */
  fail(message = 'Failed') {
    throw failure(message, 'fail');
  },
  /** @param {any} value */
  ifError(value) {
    if (value != null)
      throw failure(`ifError got unwanted exception: ${value.message ?? show(value)}`, 'ifError', value, null);
  },
  /** @param {() => unknown} action @param {any[]} rest */
  throws: (action, ...rest) => expectFailure(attempt(action), 'exception', ...rest),
  /** @param {() => unknown} action */
  doesNotThrow: (action) => expectSuccess(attempt(action), 'exception'),
  /** @param {Promise<unknown>} action @param {any[]} rest */
  rejects: async (action, ...rest) => expectFailure(await attemptAsync(action), 'rejection', ...rest),
  /** @param {Promise<unknown>} action */
  doesNotReject: async (action) => expectSuccess(await attemptAsync(action), 'rejection'),
};

const strict = Object.assign(ok.bind(null), assertions, {
  equal: assertions.strictEqual,
  notEqual: assertions.notStrictEqual,
  deepEqual: assertions.deepStrictEqual,
  notDeepEqual: assertions.notDeepStrictEqual,
});

module.exports = Object.assign(ok, assertions, { strict: Object.assign(strict, { strict }) });
