/** @param {object} value @param {number} [skipped] how many of the first keys to leave out */
function enumerableKeys(value, skipped = 0) {
  return Reflect.ownKeys(value)
    .slice(skipped)
    .filter((key) => Object.prototype.propertyIsEnumerable.call(value, key));
}

/** @param {unknown} value */
function tagOf(value) {
  return Object.prototype.toString.call(value);
}

const BOXES = [Date, Number, String, Boolean, BigInt, Symbol];

/** What a boxed value or a date holds. An object that only has the prototype of one holds nothing. @param {any} value */
function unboxed(value) {
  if (Object.getPrototypeOf(value) === Object.prototype) return undefined;
  for (const Type of BOXES) {
    try {
      if (value instanceof Type) return Reflect.apply(Type.prototype.valueOf, value, []);
    } catch {
      return undefined;
    }
  }
  return undefined;
}

/** @param {any} value */
function isBinary(value) {
  return ArrayBuffer.isView(value) || value instanceof ArrayBuffer || value instanceof SharedArrayBuffer;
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
    if (Array.isArray(a) || Array.isArray(b)) return Array.isArray(a) === Array.isArray(b) && a.length === b.length;
    if (a instanceof Error)
      return ['name', 'message', 'cause', 'errors'].every((key) => equal(Reflect.get(a, key), b[key]));
    if (a instanceof RegExp) return String(a) === String(b) && a.lastIndex === b.lastIndex;
    if (tagOf(a) === '[object URL]') return String(a) === String(b);
    if (isBinary(a)) return isBinary(b) && sameBytes(a, b);
    if (!(a instanceof Map || a instanceof Set)) return Object.is(unboxed(a), unboxed(b));
    const unmatched = [...b];
    const takeMatch = (/** @type {unknown} */ entry) => {
      const index = unmatched.findIndex((other) => equal(entry, other));
      return index >= 0 && unmatched.splice(index, 1);
    };
    return a.size === b.size && [...a].every(takeMatch);
  }

  /** @param {any} a @param {any} b */
  function sameBytes(a, b) {
    if (mode === 'loose' && a.length !== undefined) return a.length === b.length;
    const { toBytes } = require('./encoding.js');
    return binding('text').compare(toBytes(a), toBytes(b)) === 0;
  }

  /** @param {any} a @param {any} b */
  function sameProperties(a, b) {
    const [left, right] = [a, b].map((each) =>
      // The elements of a typed array have been compared as bytes.
      (mode === 'loose'
        ? Object.keys(each)
        : enumerableKeys(each, ArrayBuffer.isView(each) ? Reflect.get(each, 'length') : 0)
      ).filter((key) => mode !== 'defined' || each[key] !== undefined),
    );
    return (
      left.length === right.length &&
      left.every((key) => Object.prototype.propertyIsEnumerable.call(b, key) && equal(a[key], b[key]))
    );
  }

  return equal(first, second);
}

module.exports = { deepEqual };
