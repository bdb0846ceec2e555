// What one call of a hook is handed. A large value is a property that is parsed when it is first
// read, and goes back as a number unless it was changed. The Java class Parcel has the format.
import { parse, stringify } from './host.js';

/** @import { Attachments, Json, Packed } from './types.js' */

const LARGE_CHARS = 16 << 10;
const MAX_WIDTH = 64;
const MAX_DEPTH = 4;

/** @template T @param {() => T} compute @returns {() => T} */
export function once(compute) {
  /** @type {{value: T} | undefined} */
  let known;
  return () => (known ??= { value: compute() }).value;
}

/** As `{...object, ...fields}`, but it reads no large value. @template {object} T @param {T} object @param {object} [fields] @returns {T} */
export function withFields(object, fields) {
  const copy = /** @type {T} */ ({});
  for (const key of Object.keys(object)) {
    const { get, set, value } = Object.getOwnPropertyDescriptor(object, key) ?? {};
    if (get) Object.defineProperty(copy, key, { get, set, enumerable: true, configurable: true });
    else define(copy, key, value);
  }
  return Object.assign(copy, fields);
}

/** @param {object} holder @param {string | number} key @param {unknown} value */
const define = (holder, key, value) => Object.defineProperty(holder, key, { value, writable: true, enumerable: true, configurable: true });

/** @param {object} holder @param {string | number} key */
const getterOf = (holder, key) => Object.getOwnPropertyDescriptor(holder, key)?.get;

/** @param {Json} value */
const isPlain = (value) => Object(value) === value && typeof value.toJSON !== 'function' && (Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype);

/** The host takes the largest number for the one that overflowed. @param {string} _ @param {unknown} value */
const finite = (_, value) => (value === Infinity || value === -Infinity ? Math.sign(value) * Number.MAX_VALUE : value);

export class Parcel {
  #attachments;
  #replacer;
  /** The getters that were never called, each with its attachment if it has one. @type {Map<unknown, number | undefined>} */
  #unread = new Map();
  /** The attachments that were read, each with its number. @type {{value: Json, index: number}[]} */
  #read = [];

  /** @param {Packed} packed @param {Attachments} [attachments] */
  constructor(packed, attachments) {
    this.#attachments = attachments;
    this.#replacer = packed.overflows ? finite : undefined;
    this.contents = this.#unpack(packed);
  }

  /** JSON for the host. Equal values give equal text. @param {Json} value */
  pack(value) {
    if (!this.#attachments) return `{"value":${stringify(value, this.#replacer) ?? null}}`;
    /** @type {string[]} */
    const large = [];
    const light = this.#lighten({ value }, 'value', [], large);
    return `{"value":${stringify(light, this.#replacer) ?? null},"large":[${large.join(',')}]}`;
  }

  /** @param {string} text from `pack` @returns {Json} */
  unpack(text) {
    return this.#unpack(parse(text));
  }

  /** @template T @param {T} value @returns {T} */
  copy(value) {
    return isPlain(value) ? this.unpack(this.pack(value)) : value;
  }

  /** @param {Json} a @param {Json} b */
  same(a, b) {
    return a === b || (typeof a === 'object' && typeof b === 'object' && this.pack(a) === this.pack(b));
  }

  /** Sets a property that is made from the contents, but only when it is read if they are large. @param {object} holder @param {string} key @param {() => unknown} compute */
  derive(holder, key, compute) {
    if (this.#attachments) this.#defer(holder, key, compute);
    else define(holder, key, compute());
  }

  /** Whether a property was neither read nor set, and so cannot have changed. @param {object} holder @param {string} key */
  isUntouched(holder, key) {
    return this.#unread.has(getterOf(holder, key));
  }

  /** @param {Packed} packed */
  #unpack({ value, large }) {
    if (!large) return value;
    for (const [path, content] of large) {
      const holder = path.slice(0, -1).reduce((outer, key) => outer[key], value);
      const key = path[path.length - 1];
      if (typeof content === 'string') define(holder, key, content);
      else this.#defer(holder, key, () => this.#fetch(content), content);
    }
    return value;
  }

  /** @param {object} holder @param {string | number} key @param {() => unknown} compute @param {number} [index] */
  #defer(holder, key, compute, index) {
    const get = once(() => {
      this.#unread.delete(get);
      return compute();
    });
    this.#unread.set(get, index);
    Object.defineProperty(holder, key, {
      get,
      set(value) {
        define(this, key, value);
      },
      enumerable: true,
      configurable: true,
    });
  }

  /** Copies share a string, which none can change, but no object. @param {number} index */
  #fetch(index) {
    const attachments = /** @type {Attachments} */ (this.#attachments);
    const earlier = this.#read.find((read) => read.index === index && typeof read.value === 'string');
    if (earlier) return earlier.value;
    const value = attachments.isText(index) ? attachments.text(index) : parse(attachments.json(index));
    this.#read.push({ value, index });
    return value;
  }

  /** The attachment that a value was read from, if it still says the same. @param {Json} value */
  #attachmentOf(value) {
    const index = this.#read.find((read) => read.value === value)?.index;
    if (index === undefined || typeof value === 'string') return index;
    const [now, sent] = [stringify(value, this.#replacer), /** @type {Attachments} */ (this.#attachments).json(index)];
    return now === sent || now === stringify(parse(sent), this.#replacer) ? index : undefined;
  }

  /** What stands for a property's value if that travels apart: a number, or a new string as JSON. @param {Json} holder @param {string | number} key */
  #apart(holder, key) {
    const index = this.#unread.get(getterOf(holder, key)) ?? this.#attachmentOf(holder[key]);
    if (index !== undefined) return index;
    const value = holder[key];
    return typeof value === 'string' && value.length >= LARGE_CHARS ? this.#attachments?.quote(value) : undefined;
  }

  /**
   * A property's value with null for each large value in it, which is listed in `large`.
   * @param {Json} holder @param {string | number} key @param {(string | number)[]} path @param {string[]} large @returns {Json}
   */
  #lighten(holder, key, path, large) {
    const content = path.length ? this.#apart(holder, key) : undefined;
    if (content !== undefined) {
      large.push(`[${stringify(path)},${content}]`);
      return null;
    }
    const whole = holder[key];
    if (!isPlain(whole) || path.length > MAX_DEPTH) return whole;
    const part = (/** @type {string | number} */ inner) => this.#lighten(whole, inner, [...path, inner], large);
    if (Array.isArray(whole)) return whole.length > MAX_WIDTH ? whole : Array.from(whole.keys(), part);
    const keys = Object.keys(whole);
    return keys.length > MAX_WIDTH && path.length > 1 ? whole : Object.fromEntries(keys.map((inner) => [inner, part(inner)]));
  }
}
