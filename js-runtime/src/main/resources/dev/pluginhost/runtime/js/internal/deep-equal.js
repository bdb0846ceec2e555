/** @param {object} value */
function enumerableKeys(value) {
  return Reflect.ownKeys(value).filter((key) => Object.prototype.propertyIsEnumerable.call(value, key));
}

/** @param {unknown} value */
function tagOf(value) {
  return Object.prototype.toString.call(value);
}

/**
 * @param {unknown} first
 * @param {unknown} second
 * @param {'strict' | 'loose' | 'defined'} mode `defined` is Bun's: strict on values, blind to classes and undefined members
 */
function deepEqual(first, second, mode) {
  /**
   * Pairs that are being compared further up.
   * @type {[object, object][]}
   */
  const open = [];

  /** @param {any} a @param {any} b @returns {boolean} */
  function equal(a, b) {
    if (Object.is(a, b)) return true;
    const objects = [a, b].filter((each) => typeof each === 'object' && each !== null).length;
    // eslint-disable-next-line eqeqeq -- loose equality is what the legacy assertions mean
    if (objects < 2) return mode === 'loose' && objects === 0 && a == b;
    if (tagOf(a) !== tagOf(b) || (mode === 'strict' && Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)))
      return false;
    if (open.some(([left, right]) => left === a && right === b)) return true;
    open.push([a, b]);
    const result = sameContent(a, b) && sameProperties(a, b);
    open.pop();
    return result;
  }

  /** @param {any} a @param {any} b */
  function sameContent(a, b) {
    if (Array.isArray(a)) return a.length === b.length;
    if (a instanceof Error) return a.name === b.name && a.message === b.message;
    if (a instanceof RegExp || tagOf(a) === '[object URL]') return String(a) === String(b);
    if ([Date, Number, String, Boolean, BigInt].some((Type) => a instanceof Type))
      return Object.is(a.valueOf(), b.valueOf());
    if (a instanceof ArrayBuffer) return equal(new Uint8Array(a), new Uint8Array(b));
    if (!(a instanceof Map || a instanceof Set)) return true;
    const unmatched = [...b];
    const takeMatch = (/** @type {unknown} */ entry) => {
      const index = unmatched.findIndex((other) => equal(entry, other));
      return index >= 0 && unmatched.splice(index, 1);
    };
    return a.size === b.size && [...a].every(takeMatch);
  }

  /** @param {any} a @param {any} b */
  function sameProperties(a, b) {
    const [left, right] = [a, b].map((each) =>
      enumerableKeys(each).filter((key) => mode !== 'defined' || each[key] !== undefined),
    );
    return left.length === right.length && left.every((key) => Object.hasOwn(b, key) && equal(a[key], b[key]));
  }

  return equal(first, second);
}

module.exports = { deepEqual };
