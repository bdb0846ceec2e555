const { canonicalEncoding, concatBytes, decode, isBytes, isEncoding, toBytes } = require('../internal/encoding.js');
const { lazyExports } = require('../internal/lazy.js');

const text = binding('text');
const errors = () => require('../internal/errors.js');
const validate = () => require('../internal/validate.js');
const MAX_LENGTH = 2 ** 31 - 9;
const MAX_STRING_LENGTH = 2 ** 30 - 25;
const FIRST_WINDOW_BYTES = 256;
const SMALLEST_HEAP = 2 ** 24;
let inspectedBytes = 50;

/** @param {unknown} value @param {string} name */
function checkBytes(value, name) {
  if (!isBytes(value)) throw errors().invalidType(name, 'an instance of Buffer or Uint8Array', value);
  return value;
}

/** @param {any} value @param {string} name @param {number} fallback @returns {number} */
function offsetOf(value, name, fallback, most = MAX_LENGTH) {
  if (value === undefined) return fallback;
  return Number.isInteger(value) && value >= 0 && value <= most ? value : validate().checkInteger(value, name, 0, most);
}

/** As `offsetOf`, but converts what is no integer. @param {any} value @param {string} name */
function looseOffsetOf(value, name) {
  const offset = Math.floor(value) || 0;
  if (offset < 0) throw errors().outOfRange(name, '>= 0', offset);
  return offset;
}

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
  if (!ArrayBuffer.isView(bytes))
    throw errors().invalidType('buffer', 'an instance of Buffer, TypedArray, or DataView', bytes);
  if (typeof value !== 'number' && typeof value !== 'string' && !isBytes(value))
    throw errors().invalidType('value', 'one of type number or string or an instance of Buffer or Uint8Array', value);
  let start = Number.isNaN(Number(from)) ? (backwards ? bytes.length : 0) : Math.trunc(from) || 0;
  start = Math.min(start < 0 ? start + bytes.length : start, bytes.length);
  if (backwards && start < 0) return -1;
  start = Math.max(start, 0);
  const wanted = typeof value === 'number' ? Uint8Array.of(value) : toBytes(value, encoding);
  const wide =
    typeof value !== 'number' && wanted.length > 0 && isEncoding(encoding) && canonicalEncoding(encoding) === 'utf16le';
  if (!wide) return searchBytes(bytes, wanted, start, backwards);
  if (wanted.length < 2) return -1;
  const [all, part] = [decode(bytes, encoding), decode(wanted, encoding)];
  const found = backwards ? all.lastIndexOf(part, start >> 1) : all.indexOf(part, start >> 1);
  return found < 0 ? -1 : found * 2;
}

/** @param {Uint8Array} bytes @param {Uint8Array} wanted @param {number} start @param {boolean} backwards */
function searchBytes(bytes, wanted, start, backwards) {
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
  const name = canonicalEncoding(encoding);
  let end = name === 'utf16le' ? limit - (limit % 2) : limit;
  while (name === 'utf8' && end > 0 && (bytes[end] & 0xc0) === 0x80) end--;
  return end;
}

class Bytes extends Uint8Array {
  /** @param {string} [encoding] @param {number} [start] @param {number} [end] */
  toString(encoding, start, end) {
    const bytes = start === undefined && end === undefined && this.length > 0 ? this : range(this, start, end);
    if (bytes.length > MAX_STRING_LENGTH)
      throw errors().codedError(
        'ERR_STRING_TOO_LONG',
        `Cannot create a string longer than ${MAX_STRING_LENGTH} characters`,
      );
    return bytes.length === 0 ? '' : decode(bytes, encoding === undefined ? encoding : String(encoding));
  }

  /** Deprecated, as is `offset`. */
  get parent() {
    return isBytes(this) ? this.buffer : undefined;
  }

  get offset() {
    return isBytes(this) ? this.byteOffset : undefined;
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
    return checkBytes(other, 'otherBuffer').length === this.length && text.compare(this, other) === 0;
  }

  /** @param {Uint8Array} target @param {number[]} bounds the target's start and end, then this buffer's */
  compare(target, ...bounds) {
    const { length } = checkBytes(target, 'target');
    const theirs = range(
      target,
      offsetOf(bounds[0], 'targetStart', 0),
      offsetOf(bounds[1], 'targetEnd', length, length),
    );
    const own = range(
      this,
      offsetOf(bounds[2], 'sourceStart', 0),
      offsetOf(bounds[3], 'sourceEnd', this.length, this.length),
    );
    return text.compare(own, theirs);
  }

  /** @param {Uint8Array} target @param {number} [targetStart] @param {number} [start] @param {number} [end] */
  copy(target, targetStart, start, end) {
    const { length } = checkBytes(this, 'source');
    if (!ArrayBuffer.isView(target)) checkBytes(target, 'target');
    const [at, from] = [looseOffsetOf(targetStart, 'targetStart'), looseOffsetOf(start, 'sourceStart')];
    if (from > length) throw errors().outOfRange('sourceStart', `>= 0 && <= ${length}`, from);
    const source = range(
      this,
      from,
      Math.min(looseOffsetOf(end ?? length, 'sourceEnd'), from + target.byteLength - at),
    );
    if (source.length > 0) toBytes(target).set(source, at);
    return source.length;
  }

  /** @param {string} string @param {any[]} rest an offset, a length and an encoding, each optional */
  write(string, ...rest) {
    const encoding = rest.find((each) => typeof each === 'string');
    const numbers = rest.filter((each) => typeof each !== 'string');
    const offset = offsetOf(numbers[0], 'offset', 0, this.length);
    const length = offsetOf(numbers[1], 'length', this.length);
    if (typeof string !== 'string') throw errors().invalidType('string', 'string', string);
    const bytes = toBytes(string, encoding);
    const count = wholeCharacters(bytes, Math.min(length, this.length - offset), encoding);
    this.set(bytes.subarray(0, count), offset);
    return count;
  }

  /** @param {any} value @param {any[]} rest a start, an end and an encoding, each optional */
  fill(value, ...rest) {
    const [start, end] = rest.filter((each) => typeof each !== 'string');
    const target = range(this, offsetOf(start, 'offset', 0), offsetOf(end, 'end', this.length, this.length));
    const isPattern = typeof value === 'string' || ArrayBuffer.isView(value);
    const pattern = isPattern
      ? toBytes(
          value,
          rest.find((each) => typeof each === 'string'),
        )
      : Uint8Array.of(value);
    if (pattern.length === 0 && value !== '' && target.length > 0) throw errors().invalidValue('value', value);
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

  /** @param {unknown} [_depth] @param {object} [options] @param {Function} [inspect] */
  [Symbol.for('nodejs.util.inspect.custom')](_depth, options, inspect) {
    const shown = decode(range(this, 0, inspectedBytes), 'hex').match(/../g) ?? [];
    const more = this.length - shown.length;
    const parts = [shown.join(' ') + (more > 0 ? ` ... ${more} more byte${more > 1 ? 's' : ''}` : '')];
    // The keys include every index, which would take long to list for a large buffer.
    for (const key of inspect && this.length <= FIRST_WINDOW_BYTES ? Object.keys(this).slice(this.length) : [])
      parts.push(`${key}: ${inspect?.(Reflect.get(this, key), options)}`);
    return `<Buffer ${parts.filter(Boolean).join(', ')}>`;
  }
}

/**
 * Callable without `new`, as older code does.
 * @type {any}
 */
const Buffer = function Buffer(/** @type {any} */ value, /** @type {any[]} */ ...rest) {
  if (typeof value !== 'number') return from(value, ...rest);
  if (typeof rest[0] === 'string') throw errors().invalidType('string', 'string', value);
  return alloc(value);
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
  if (typeof value === 'object' && value !== null) {
    if (isArrayBuffer(value)) return over(value, Number(encodingOrOffset) || 0, length);
    const plain = value.valueOf?.();
    if (plain !== value && plain !== null && (typeof plain === 'string' || typeof plain === 'object'))
      return from(plain, encodingOrOffset, length);
    if (typeof value.length === 'number') return value.length > 0 ? new Bytes(value) : new Bytes(0);
    if (value.length !== undefined || isArrayBuffer(value.buffer)) return new Bytes(0);
    if (value.type === 'Buffer' && Array.isArray(value.data)) return new Bytes(value.data);
    const primitive = value[Symbol.toPrimitive]?.('string');
    if (typeof primitive === 'string') return from(primitive, encodingOrOffset);
  }
  const expected = 'string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object';
  throw errors().invalidType('first argument', expected, value);
}

/** @param {any} value */
function isArrayBuffer(value) {
  try {
    return (value instanceof ArrayBuffer || value instanceof SharedArrayBuffer) && value.byteLength >= 0;
  } catch {
    // It only has the prototype of one.
    return false;
  }
}

/** @param {ArrayBuffer} memory @param {number} offset @param {unknown} length */
function over(memory, offset, length) {
  const room = memory.byteLength - offset;
  if (room < 0) throw errors().outOfBounds('offset');
  if (Number(length) > room) throw errors().outOfBounds('length');
  return new Bytes(memory, offset, length === undefined ? undefined : Math.max(Number(length) || 0, 0));
}

/** @param {Uint8Array} view of any type @param {number} [offset] @param {number} [length] both in elements */
function copyBytesFrom(view, offset, length) {
  if (!ArrayBuffer.isView(view) || view instanceof DataView)
    throw errors().invalidType('view', 'an instance of TypedArray', view);
  const start = offsetOf(offset, 'offset', 0, Number.MAX_SAFE_INTEGER);
  return new Bytes(
    toBytes(view.subarray(start, start + offsetOf(length, 'length', view.length, Number.MAX_SAFE_INTEGER))),
  );
}

/** @param {number} size @param {unknown} [fill] @param {string} [encoding] */
function alloc(size, fill, encoding) {
  if (typeof size !== 'number') throw errors().invalidType('size', 'number', size);
  if (!(size >= 0 && size <= MAX_LENGTH)) throw errors().outOfRange('size', `>= 0 && <= ${MAX_LENGTH}`, size);
  // Running out of heap cannot be caught, and stops the script.
  if (size > SMALLEST_HEAP && size > binding('os').heapLimit())
    throw errors().codedError('ERR_MEMORY_ALLOCATION_FAILED', 'Array buffer allocation failed', RangeError);
  return fill ? new Bytes(size).fill(fill, encoding) : new Bytes(size);
}

/** @param {readonly Uint8Array[]} list @param {number} [length] */
function concat(list, length) {
  if (!Array.isArray(list)) throw errors().invalidType('list', 'an instance of Array', list);
  if (list.length === 0) return new Bytes(0);
  offsetOf(length, 'length', 0);
  const stray = list.findIndex((item) => !isBytes(item));
  if (stray >= 0) checkBytes(list[stray], `list[${stray}]`);
  const { buffer } = concatBytes(list);
  return new Bytes(length === undefined || length === buffer.byteLength ? buffer : buffer.transfer(length));
}

/** @param {unknown} value @param {string} [encoding] */
function byteLength(value, encoding) {
  if (typeof value === 'string') return isEncoding(encoding) ? toBytes(value, encoding).length : text.utf8Length(value);
  if (ArrayBuffer.isView(value) || isArrayBuffer(value)) return toBytes(value).length;
  throw errors().invalidType('string', 'string or an instance of Buffer or ArrayBuffer', value);
}

Object.assign(Buffer, {
  alloc,
  allocUnsafe: (/** @type {number} */ size) => alloc(size),
  allocUnsafeSlow: (/** @type {number} */ size) => alloc(size),
  byteLength,
  compare: (/** @type {unknown} */ left, /** @type {unknown} */ right) =>
    text.compare(checkBytes(left, 'buf1'), checkBytes(right, 'buf2')),
  concat,
  copyBytesFrom,
  from,
  of: (/** @type {number[]} */ ...items) => new Bytes(items),
  isBuffer: (/** @type {unknown} */ value) => value instanceof Bytes,
  isEncoding,
  poolSize: 8192,
});

/** Deprecated, but older packages read its prototype as they load. @param {number} size */
function SlowBuffer(size) {
  return alloc(size);
}

/** @param {any} input */
function binaryInput(input) {
  if (!ArrayBuffer.isView(input) && !isArrayBuffer(input))
    throw errors().invalidType('input', 'an instance of ArrayBuffer, Buffer, or TypedArray', input);
  if ((input.buffer ?? input).detached)
    throw errors().codedError('ERR_INVALID_STATE', 'Cannot validate on a detached buffer');
  return toBytes(input);
}

/** @param {unknown} input */
function isUtf8(input) {
  const bytes = binaryInput(input);
  return text.compare(toBytes(decode(bytes)), bytes) === 0;
}

module.exports = {
  Buffer,
  SlowBuffer,
  get INSPECT_MAX_BYTES() {
    return inspectedBytes;
  },
  set INSPECT_MAX_BYTES(count) {
    inspectedBytes = validate().checkNotNegative(count, 'INSPECT_MAX_BYTES');
  },
  constants: { MAX_LENGTH, MAX_STRING_LENGTH },
  kMaxLength: MAX_LENGTH,
  kStringMaxLength: MAX_STRING_LENGTH,
  isAscii: (/** @type {unknown} */ input) => binaryInput(input).every((byte) => byte < 0x80),
  isUtf8,
  /** @param {Uint8Array} source @param {string} fromEncoding @param {string} toEncoding */
  transcode: (source, fromEncoding, toEncoding) => from(decode(source, fromEncoding), toEncoding),
  ...lazyExports(() => require('../web/text.js'), 'atob', 'btoa'),
  ...lazyExports(() => require('../web/blob.js'), 'Blob', 'File'),
};
