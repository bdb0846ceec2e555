const { DOMException } = require('./dom-exception.js');

const ERROR_TYPES = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];
const UNCLONEABLE = [Promise, WeakMap, WeakSet, WeakRef];

/**
 * A copy of everything but the value's members.
 * @param {any} value
 * @param {(member: any) => any} clone
 */
function shellOf(value, clone) {
  if (Array.isArray(value)) return new Array(value.length);
  if (value instanceof Date) return new Date(value.getTime());
  if (value instanceof RegExp) return new RegExp(value);
  if (value instanceof Map) return new Map();
  if (value instanceof Set) return new Set();
  if (value instanceof ArrayBuffer) return value.slice(0);
  if (value instanceof SharedArrayBuffer) return value;
  if (value instanceof DataView) return new DataView(clone(value.buffer), value.byteOffset, value.byteLength);
  if (ArrayBuffer.isView(value)) {
    const Type = Reflect.get(globalThis, Reflect.get(value, Symbol.toStringTag));
    return new Type(clone(value.buffer), value.byteOffset, Reflect.get(value, 'length'));
  }
  if (value instanceof Error) {
    const Type = ERROR_TYPES.find(({ name }) => name === value.name) ?? Error;
    return Object.assign(new Type(value.message), { stack: value.stack });
  }
  return [Number, String, Boolean, BigInt].some((Type) => value instanceof Type) ? Object(value.valueOf()) : {};
}

/** @template T @param {T} root @param {{transfer?: Iterable<unknown>} | null} [options] @returns {T} */
function structuredClone(root, options) {
  const copies = new Map();

  /** @param {any} value @returns {any} */
  function clone(value) {
    if (typeof value === 'function' || typeof value === 'symbol') throw cannotClone(value);
    if (typeof value !== 'object' || value === null) return value;
    if (copies.has(value)) return copies.get(value);
    const plain = Object.getPrototypeOf(value) === Object.prototype;
    if (!plain && UNCLONEABLE.some((Type) => value instanceof Type)) throw cannotClone(value);
    const copy = plain ? {} : shellOf(value, clone);
    copies.set(value, copy);
    if (copy instanceof Map) for (const [key, member] of value) copy.set(clone(key), clone(member));
    else if (copy instanceof Set) for (const member of value) copy.add(clone(member));
    else if (copy instanceof Error && 'cause' in value) copy.cause = clone(value.cause);
    else if (Array.isArray(copy) || copy.constructor === Object) {
      for (const key of Object.keys(value)) {
        // Not an assignment, which would take the key __proto__ for the prototype.
        Object.defineProperty(copy, key, {
          value: clone(value[key]),
          writable: true,
          enumerable: true,
          configurable: true,
        });
      }
    }
    return copy;
  }

  const result = clone(root);
  for (const moved of options?.transfer ?? []) if (moved instanceof ArrayBuffer) moved.transfer(0);
  return result;
}

/** @param {unknown} value */
function cannotClone(value) {
  return new DOMException(`${String(value)} could not be cloned.`, 'DataCloneError');
}

module.exports = { structuredClone };
