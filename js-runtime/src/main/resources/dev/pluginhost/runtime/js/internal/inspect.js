// util.inspect. Its layout follows Node's, except that long arrays of short items are packed into
// lines without being aligned in columns.

/**
 * @typedef {object} Settings
 * @property {number} depth
 * @property {number} breakLength
 * @property {number | boolean} compact
 * @property {number} maxArrayLength
 * @property {number} maxStringLength
 * @property {boolean} colors
 * @property {boolean} getters
 * @property {boolean} numericSeparator
 * @property {boolean} showHidden
 * @property {boolean} sorted
 * @property {boolean} customInspect
 */

const custom = Symbol.for('nodejs.util.inspect.custom');
const defaultOptions = {
  depth: 2,
  breakLength: 80,
  compact: 3,
  maxArrayLength: 100,
  maxStringLength: 10000,
  colors: false,
  getters: false,
  numericSeparator: false,
  showHidden: false,
  sorted: false,
  customInspect: true,
};
/** @type {Record<string, string>} */
const COLOURS = {
  bigint: 'yellow',
  boolean: 'yellow',
  null: 'bold',
  number: 'yellow',
  special: 'cyan',
  string: 'green',
  symbol: 'green',
  undefined: 'grey',
};
/** Once this many characters have been laid out, objects are no longer opened. Shared ones multiply without end. */
const BUDGET = 2 ** 27;
const SHOWN_BYTES = 50;
const ESCAPES = new Map(
  Object.entries({ '\n': '\\n', '\t': '\\t', '\r': '\\r', '\b': '\\b', '\f': '\\f', '\\': '\\\\', "'": "\\'" }),
);

/** @param {string} text */
function quote(text) {
  const mark = ["'", '"', '`'].find((each) => !text.includes(each)) ?? "'";
  const escape = (/** @type {string} */ char) =>
    char === "'" && mark !== "'"
      ? char
      : (ESCAPES.get(char) ?? `\\x${char.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`);
  return mark + text.replace(/[^ -~\xa0-\uffff]|['\\]/g, escape) + mark;
}

/** @param {unknown} value */
function primitive(value) {
  if (typeof value === 'string') return quote(value);
  if (typeof value === 'bigint') return `${value}n`;
  return Object.is(value, -0) ? '-0' : String(value);
}

/** @param {string} number */
function withSeparators(number) {
  return number.includes('e')
    ? number
    : number.replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, '_')).replace(/(?<=\.(\d{3})+)(?=\d)/g, '_');
}

/** @param {string | symbol} key */
function keyText(key) {
  if (typeof key === 'symbol') return `[${String(key)}]`;
  return /^[a-zA-Z_][a-zA-Z_0-9]*$/.test(key) ? key : quote(key);
}

/** @param {object} value @returns {string | null} null if it has no prototype */
function constructorName(value) {
  for (let each = Object.getPrototypeOf(value); each !== null; each = Object.getPrototypeOf(each)) {
    const name = Object.getOwnPropertyDescriptor(each, 'constructor')?.value?.name;
    if (name) return name;
  }
  return null;
}

/** @param {Function} value */
function functionText(value) {
  if (!Function.prototype.toString.call(value).startsWith('class')) {
    return `[${constructorName(value) ?? 'Function'}${value.name ? `: ${value.name}` : ' (anonymous)'}]`;
  }
  const parent = Object.getPrototypeOf(value).name;
  return `[class ${value.name || '(anonymous)'}${parent ? ` extends ${parent}` : ''}]`;
}

/** @param {Error} error */
function errorText(error) {
  const stack = error.stack ? String(error.stack) : Error.prototype.toString.call(error);
  return stack.includes('\n    at ') ? stack : `[${stack}]`;
}

/**
 * The text of a value that has one of its own, which its properties follow.
 * @param {any} value
 * @returns {string | undefined}
 */
function ownText(value) {
  if (typeof value === 'function') return functionText(value);
  if (value instanceof Error) return errorText(value);
  if (value instanceof RegExp) return String(value);
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? 'Invalid Date' : value.toISOString();
  const Box = [Number, String, Boolean, BigInt, Symbol].find((Type) => value instanceof Type);
  return Box && `[${Box.name}: ${primitive(value.valueOf())}]`;
}

/** @param {any} value */
function isList(value) {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && !(value instanceof DataView));
}

/** @param {any} value */
function prefixOf(value) {
  const name = constructorName(value);
  if (name === null) return '[Object: null prototype] ';
  const tag = value[Symbol.toStringTag];
  const tagText = typeof tag === 'string' && tag !== name ? `[${tag}] ` : '';
  if (!tagText && name === (Array.isArray(value) ? 'Array' : 'Object')) return '';
  const size = isList(value) ? value.length : value instanceof Map || value instanceof Set ? value.size : undefined;
  return `${name}${size === undefined ? '' : `(${size})`} ${tagText}`;
}

/** @param {any} value */
function shownKeys(value) {
  const symbols = Object.getOwnPropertySymbols(value).filter((key) =>
    Object.prototype.propertyIsEnumerable.call(value, key),
  );
  if (ArrayBuffer.isView(value)) return symbols;
  let names = Object.keys(value);
  if (Array.isArray(value) || value instanceof String) names = names.filter((key) => String(Number(key) >>> 0) !== key);
  if (value instanceof Error) {
    const hidden = ['cause', 'errors'].filter((key) => Object.hasOwn(value, key) && !names.includes(key));
    names = [...names.filter((key) => !['name', 'message', 'stack'].includes(key)), ...hidden];
  }
  return [...names, ...symbols];
}

/** What `showHidden` adds: properties that are not enumerable, and those of the value's own classes. @param {any} value */
function hiddenKeys(value) {
  const own = Reflect.ownKeys(value).filter((key) => !Object.prototype.propertyIsEnumerable.call(value, key));
  /** @type {[owner: object, key: string | symbol][]} */
  const keys = own.map((key) => [value, key]);
  for (
    let each = Object.getPrototypeOf(value);
    each && !(each.constructor?.name in globalThis);
    each = Object.getPrototypeOf(each)
  ) {
    for (const key of Reflect.ownKeys(each)) {
      if (!Object.hasOwn(value, key) && typeof Reflect.getOwnPropertyDescriptor(each, key)?.value !== 'function')
        keys.push([each, key]);
    }
  }
  return keys;
}

/** @param {ArrayBufferLike} memory */
function contentsText(memory) {
  const shown = Array.from(new Uint8Array(memory, 0, Math.min(memory.byteLength, SHOWN_BYTES)), (byte) =>
    byte.toString(16).padStart(2, '0'),
  );
  const more = memory.byteLength - shown.length;
  return `[Uint8Contents]: <${shown.join(' ')}${more > 0 ? ` ... ${counted(more, 'more byte')}` : ''}>`;
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

class Inspector {
  /**
   * The objects that enclose the one being shown.
   * @type {Set<object>}
   */
  #path = new Set();
  /** @type {Map<object, number>} */
  #circular = new Map();
  #latestLevel = 0;
  #spent = 0;
  #settings;

  /** @param {Settings} settings */
  constructor(settings) {
    this.#settings = settings;
  }

  /** @param {string} text @param {string} kind */
  #stylize(text, kind) {
    const codes = this.#settings.colors && require('./terminal-styles.js').STYLES[inspect.styles[kind]];
    return codes ? `\x1b[${codes[0]}m${text}\x1b[${codes[1]}m` : text;
  }

  /** @param {unknown} value */
  #showPrimitive(value) {
    const { maxStringLength, numericSeparator } = this.#settings;
    if (typeof value === 'string' && value.length > maxStringLength)
      return `${this.#stylize(quote(value.slice(0, maxStringLength)), 'string')}... ${counted(value.length - maxStringLength, 'more character')}`;
    const numeric = numericSeparator && (typeof value === 'number' || typeof value === 'bigint');
    return this.#stylize(
      numeric ? withSeparators(primitive(value)) : primitive(value),
      value === null ? 'null' : typeof value,
    );
  }

  /** @param {any} value @returns {string} */
  show(value) {
    if (value === null || (typeof value !== 'object' && typeof value !== 'function')) return this.#showPrimitive(value);
    if (this.#settings.customInspect && typeof value[custom] === 'function' && value.constructor?.prototype !== value) {
      const depth = this.#settings.depth - this.#path.size;
      const shown = value[custom](depth, { ...this.#settings, depth, stylize: this.#stylize.bind(this) }, inspect);
      if (shown !== value) return typeof shown === 'string' ? this.#indent(shown) : this.show(shown);
    }
    if (this.#path.has(value)) {
      if (!this.#circular.has(value)) this.#circular.set(value, this.#circular.size + 1);
      return `[Circular *${this.#circular.get(value)}]`;
    }
    return this.#showObject(value);
  }

  /** @param {string} text */
  #indent(text) {
    return text.replaceAll('\n', `\n${'  '.repeat(this.#path.size)}`);
  }

  /** @param {any} value */
  #showObject(value) {
    const level = this.#path.size;
    /** @type {[object, string | symbol][]} */
    const keys = shownKeys(value).map((key) => [value, key]);
    if (this.#settings.showHidden) keys.push(...hiddenKeys(value));
    const text = ownText(value);
    if (text !== undefined && keys.length === 0) return this.#indent(text);
    const [open, close] = isList(value) ? '[]' : '{}';
    const prefix = text === undefined ? prefixOf(value) : `${this.#indent(text)} `;
    const members = this.#members(value);
    if (keys.length === 0 && members.length === 0) return prefix + open + close;
    if (level > this.#settings.depth || this.#spent > BUDGET)
      return this.#stylize(`[${constructorName(value) ?? 'Object: null prototype'}]`, 'special');

    this.#latestLevel = level;
    this.#path.add(value);
    const properties = keys.map(([owner, key]) => this.#property(value, owner, key));
    const entries = [...members.map((member) => member()), ...(this.#settings.sorted ? properties.sort() : properties)];
    this.#path.delete(value);
    const reference = this.#circular.has(value) ? `<ref *${this.#circular.get(value)}> ` : '';
    const laidOut = this.#layOut(reference + prefix + open, entries, close);
    this.#spent += laidOut.length;
    return laidOut;
  }

  /**
   * What a collection holds, each still to be shown.
   * @param {any} value
   * @returns {(() => string)[]}
   */
  #members(value) {
    if (value instanceof Map)
      return Array.from(
        value,
        ([key, member]) =>
          () =>
            `${this.show(key)} => ${this.show(member)}`,
      );
    if (value instanceof Set) return Array.from(value, (member) => () => this.show(member));
    if (value instanceof WeakMap || value instanceof WeakSet) return [() => '<items unknown>'];
    if (value instanceof Promise) return [() => '<state unknown>'];
    if (value instanceof DataView)
      return ['byteLength', 'byteOffset', 'buffer'].map((key) => () => `${key}: ${this.show(Reflect.get(value, key))}`);
    if (value instanceof ArrayBuffer || value instanceof SharedArrayBuffer)
      return [() => contentsText(value), () => `byteLength: ${value.byteLength}`];
    if (!isList(value)) return [];
    const members = [];
    let index = 0;
    while (index < value.length && members.length < this.#settings.maxArrayLength) {
      const start = index++;
      while (!(start in value) && index < value.length && !(index in value)) index++;
      const holes = `<${counted(index - start, 'empty item')}>`;
      members.push(() => (start in value ? this.show(value[start]) : holes));
    }
    if (index < value.length) members.push(() => `... ${counted(value.length - index, 'more item')}`);
    return members;
  }

  /** @param {object} target @param {object} owner the target, or a prototype of it @param {string | symbol} key */
  #property(target, owner, key) {
    const { value, get, set, enumerable } = Object.getOwnPropertyDescriptor(owner, key) ?? {};
    const name = enumerable ? keyText(key) : `[${String(key)}]`;
    const label = [get && 'Getter', set && 'Setter'].filter(Boolean).join('/');
    if (!label) return `${name}: ${this.show(value)}`;
    if (!get || !this.#settings.getters) return `${name}: ${this.#stylize(`[${label}]`, 'special')}`;
    try {
      const got = get.call(target);
      return `${name}: ${Object(got) === got ? `[${label}] ${this.show(got)}` : `[${label}: ${this.show(got)}]`}`;
    } catch (error) {
      return `${name}: [${label}: <Inspection threw (${error?.message})>]`;
    }
  }

  /** @param {string} open @param {string[]} entries @param {string} close */
  #layOut(open, entries, close) {
    const { breakLength, compact } = this.#settings;
    const indent = '  '.repeat(this.#path.size);
    const multiline = () => open.includes('\n') || entries.some((entry) => entry.includes('\n'));
    const packed = close === ']' && entries.length > 6 && entries.every((entry) => entry.length <= 24) && !multiline();
    const width = entries.reduce((sum, entry) => sum + entry.length + 2, indent.length + open.length + 10);
    const shallow = compact === true || this.#latestLevel - this.#path.size < Number(compact);
    if (shallow && width <= breakLength && !multiline()) return `${open} ${entries.join(', ')} ${close}`;
    const lines = packed ? pack(entries, breakLength - indent.length - 4) : entries;
    // Not `join`, which would copy the text of a deep value once for each level.
    return `${open}\n${indent}  ${lines.reduce((text, line) => `${text},\n${indent}  ${line}`)}\n${indent}${close}`;
  }
}

/** @param {string[]} entries @param {number} width */
function pack([first, ...rest], width) {
  const lines = [first];
  for (const entry of rest) {
    if (lines[lines.length - 1].length + entry.length + 2 > width) lines.push(entry);
    else lines[lines.length - 1] += `, ${entry}`;
  }
  return lines;
}

/**
 * @param {unknown} value
 * @param {any} [options]
 * @param {number | null} [depth] for the older form, whose options are a flag
 */
function inspect(value, options, depth) {
  const settings = {
    ...inspect.defaultOptions,
    ...(depth !== undefined && { depth }),
    ...(typeof options === 'object' ? options : { showHidden: options ?? inspect.defaultOptions.showHidden }),
  };
  settings.depth ??= Infinity;
  settings.maxArrayLength ??= Infinity;
  settings.maxStringLength ??= Infinity;
  return new Inspector(settings).show(value);
}
inspect.custom = custom;
inspect.styles = COLOURS;
inspect.defaultOptions = defaultOptions;

module.exports = { inspect };
