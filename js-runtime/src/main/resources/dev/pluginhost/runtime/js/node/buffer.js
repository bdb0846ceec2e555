const { concatBytes, decode, isEncoding, toBytes } = require('../internal/encoding.js');
const { lazyExports } = require('../internal/lazy.js');

const text = binding('text');
const errors = () => require('../internal/errors.js');
const MAX_LENGTH = 2 ** 31 - 9;
const MAX_STRING_LENGTH = 2 ** 30 - 25;
const INSPECT_MAX_BYTES = 50;
const FIRST_WINDOW_BYTES = 256;

/** @param {Uint8Array} bytes @param {number} [start] @param {number} [end] */
function range(bytes, start = 0, end = bytes.length) {
  const from = Math.min(Math.max(Math.trunc(start) || 0, 0), bytes.length);
  const to = Math.min(Math.max(Math.trunc(end) || 0, from), bytes.length);
  return new Uint8Array(bytes.buffer, bytes.byteOffset + from, to - from);
}

/**
 * @param {Uint8Array} bytes
 * @param {any} value
 * @param {any} from
 * @param {string | undefined} encoding
 * @param {boolean} backwards
 */
function search(bytes, value, from, encoding, backwards) {
  if (typeof from === 'string') [from, encoding] = [undefined, from];
  let start = Math.trunc(from ?? (backwards ? bytes.length : 0)) || 0;
  start = Math.max(Math.min(start < 0 ? start + bytes.length : start, bytes.length), -1);
  if (backwards && start < 0) return -1;
  start = Math.max(start, 0);
  const wanted = typeof value === 'number' ? Uint8Array.of(value) : toBytes(value, encoding);
  // Java gets a copy of what it searches. With a window that grows, a near match costs little.
  for (let size = FIRST_WINDOW_BYTES; ; size *= 4) {
    const first = backwards ? Math.max(start - size, 0) : start;
    const end = start + wanted.length + (backwards ? 0 : size);
    const found = text.indexOf(range(bytes, first, end), wanted, start - first, backwards);
    if (found >= 0) return first + found;
    if (backwards ? first === 0 : end >= bytes.length) return -1;
  }
}

/**
 * How many of the first `limit` bytes make whole characters.
 * @param {Uint8Array} bytes
 * @param {number} limit
 * @param {string} [encoding]
 */
function wholeCharacters(bytes, limit, encoding) {
  if (bytes.length <= limit) return bytes.length;
  const name = require('../internal/encoding.js').canonicalEncoding(encoding);
  let end = name === 'utf16le' ? limit - (limit % 2) : limit;
  while (name === 'utf8' && end > 0 && (bytes[end] & 0xc0) === 0x80) end--;
  return end;
}

class Bytes extends Uint8Array {
  /** @param {string} [encoding] @param {number} [start] @param {number} [end] */
  toString(encoding, start, end) {
    return decode(start === undefined && end === undefined ? this : range(this, start, end), encoding);
  }

  toJSON() {
    return { type: 'Buffer', data: Array.from(this) };
  }

  /** @param {number} [start] @param {number} [end] */
  slice(start, end) {
    return this.subarray(start, end);
  }

  /** @param {Uint8Array} other */
  equals(other) {
    return this.length === other.length && text.compare(this, other) === 0;
  }

  /** @param {Uint8Array} target @param {number[]} bounds the target's start and end, then this buffer's */
  compare(target, ...bounds) {
    return text.compare(range(this, bounds[2], bounds[3]), range(target, bounds[0], bounds[1]));
  }

  /** @param {Uint8Array} target @param {number} [targetStart] @param {number} [start] @param {number} [end] */
  copy(target, targetStart = 0, start = 0, end = this.length) {
    const source = range(this, start, Math.min(end, start + target.length - targetStart));
    if (source.length > 0) target.set(source, targetStart);
    return source.length;
  }

  /** @param {string} string @param {any[]} rest an offset, a length and an encoding, each optional */
  write(string, ...rest) {
    const encoding = rest.find((each) => typeof each === 'string');
    const [offset = 0, length = Infinity] = rest.filter((each) => typeof each !== 'string');
    if (offset < 0 || offset > this.length) throw errors().outOfRange('offset', `>= 0 && <= ${this.length}`, offset);
    const bytes = toBytes(string, encoding);
    const count = wholeCharacters(bytes, Math.min(length, this.length - offset), encoding);
    this.set(bytes.subarray(0, count), offset);
    return count;
  }

  /** @param {any} value @param {any[]} rest a start, an end and an encoding, each optional */
  fill(value, ...rest) {
    const [start, end] = rest.filter((each) => typeof each !== 'string');
    const target = range(this, start, end);
    const isPattern = typeof value === 'string' || ArrayBuffer.isView(value);
    const pattern = isPattern
      ? toBytes(
          value,
          rest.find((each) => typeof each === 'string'),
        )
      : Uint8Array.of(value);
    if (pattern.length <= 1) target.fill(pattern[0] ?? 0);
    else for (let i = 0; i < target.length; i += pattern.length) target.set(pattern.subarray(0, target.length - i), i);
    return this;
  }

  /** @param {any} value @param {any} [from] @param {string} [encoding] */
  indexOf(value, from, encoding) {
    return search(this, value, from, encoding, false);
  }

  /** @param {any} value @param {any} [from] @param {string} [encoding] */
  lastIndexOf(value, from, encoding) {
    return search(this, value, from, encoding, true);
  }

  /** @param {any} value @param {any} [from] @param {string} [encoding] */
  includes(value, from, encoding) {
    return search(this, value, from, encoding, false) >= 0;
  }

  [Symbol.for('nodejs.util.inspect.custom')]() {
    const shown = decode(range(this, 0, INSPECT_MAX_BYTES), 'hex').match(/../g) ?? [];
    const more = this.length - shown.length;
    return `<Buffer ${shown.join(' ')}${more > 0 ? ` ... ${more} more byte${more > 1 ? 's' : ''}` : ''}>`;
  }
}

/**
 * Callable without `new`, as older code does.
 * @type {any}
 */
const Buffer = function Buffer(/** @type {any} */ value, /** @type {any[]} */ ...rest) {
  return typeof value === 'number' ? alloc(value) : from(value, ...rest);
};
Buffer.prototype = Bytes.prototype;
Object.defineProperty(Bytes.prototype, 'constructor', { value: Buffer });
Object.defineProperty(Buffer, Symbol.species, { value: Bytes, configurable: true });
Object.setPrototypeOf(Buffer, Uint8Array);
require('../internal/buffer-numbers.js').install(Bytes.prototype);

// Undocumented, but parsers use them.
for (const encoding of ['ascii', 'base64', 'base64url', 'hex', 'latin1', 'ucs2', 'utf8']) {
  Buffer.prototype[`${encoding}Slice`] = function (/** @type {number[]} */ ...bounds) {
    return this.toString(encoding, ...bounds);
  };
  Buffer.prototype[`${encoding}Write`] = function (/** @type {unknown[]} */ ...args) {
    return this.write(...args, encoding);
  };
}

/** @param {any} value @param {any} [encodingOrOffset] @param {number} [length] @returns {Bytes} */
function from(value, encodingOrOffset, length) {
  if (typeof value === 'string') {
    const encoding = typeof encodingOrOffset === 'string' ? encodingOrOffset : undefined;
    return new Bytes(/** @type {ArrayBuffer} */ (toBytes(value, encoding).buffer));
  }
  if (value instanceof ArrayBuffer || value instanceof SharedArrayBuffer) {
    return new Bytes(/** @type {ArrayBuffer} */ (value), encodingOrOffset, length);
  }
  if (typeof value === 'object' && value !== null) {
    if (value instanceof String) return from(String(value), encodingOrOffset);
    if (value.length !== undefined) return new Bytes(value);
    if (value.type === 'Buffer' && Array.isArray(value.data)) return new Bytes(value.data);
  }
  throw errors().invalidType('value', 'string or an instance of Buffer, ArrayBuffer, or Array', value);
}

/** @param {number} size @param {unknown} [fill] @param {string} [encoding] */
function alloc(size, fill, encoding) {
  if (typeof size !== 'number') throw errors().invalidType('size', 'number', size);
  if (!(size >= 0 && size <= MAX_LENGTH)) throw errors().outOfRange('size', `>= 0 && <= ${MAX_LENGTH}`, size);
  return fill ? new Bytes(size).fill(fill, encoding) : new Bytes(size);
}

/** @param {readonly Uint8Array[]} list @param {number} [length] */
function concat(list, length) {
  const stray = list.findIndex((item) => !(item instanceof Uint8Array));
  if (stray >= 0) throw errors().invalidType(`list[${stray}]`, 'Buffer or Uint8Array', list[stray]);
  const { buffer } = concatBytes(list);
  return new Bytes(length === undefined || length === buffer.byteLength ? buffer : buffer.transfer(length));
}

/** @param {unknown} value @param {string} [encoding] */
function byteLength(value, encoding) {
  return typeof value === 'string' && !encoding ? text.utf8Length(value) : toBytes(value, encoding).length;
}

Object.assign(Buffer, {
  alloc,
  allocUnsafe: (/** @type {number} */ size) => alloc(size),
  allocUnsafeSlow: (/** @type {number} */ size) => alloc(size),
  byteLength,
  compare: (/** @type {Uint8Array} */ left, /** @type {Uint8Array} */ right) => text.compare(left, right),
  concat,
  from,
  isBuffer: (/** @type {unknown} */ value) => value instanceof Bytes,
  isEncoding,
  poolSize: 8192,
});

/** Deprecated, but older packages read its prototype as they load. @param {number} size */
function SlowBuffer(size) {
  return alloc(size);
}

/** @param {unknown} input */
function isUtf8(input) {
  const bytes = toBytes(input);
  return text.compare(toBytes(decode(bytes)), bytes) === 0;
}

module.exports = {
  Buffer,
  SlowBuffer,
  INSPECT_MAX_BYTES,
  constants: { MAX_LENGTH, MAX_STRING_LENGTH },
  kMaxLength: MAX_LENGTH,
  kStringMaxLength: MAX_STRING_LENGTH,
  isAscii: (/** @type {unknown} */ input) => toBytes(input).every((byte) => byte < 0x80),
  isUtf8,
  /** @param {Uint8Array} source @param {string} fromEncoding @param {string} toEncoding */
  transcode: (source, fromEncoding, toEncoding) => from(decode(source, fromEncoding), toEncoding),
  ...lazyExports(() => require('../web/text.js'), 'atob', 'btoa'),
  ...lazyExports(() => require('../web/blob.js'), 'Blob', 'File'),
};
