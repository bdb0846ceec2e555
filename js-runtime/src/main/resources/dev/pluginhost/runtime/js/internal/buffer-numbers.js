// Buffer's readUInt32LE, writeDoubleBE and their many siblings.
const errors = () => require('./errors.js');

/** @param {number} value @param {string} name @param {number} least @param {number} most */
function checkWithin(value, name, least, most) {
  if (Number.isInteger(value) && value >= least && value <= most) return;
  if (typeof value !== 'number') throw errors().invalidType(name, 'number', value);
  if (Math.floor(value) !== value) throw errors().outOfRange(name, 'an integer', value);
  throw most < 0 ? errors().outOfBounds() : errors().outOfRange(name, `>= ${least} and <= ${most}`, value);
}

/** @param {Uint8Array} bytes @param {number} offset @param {number} size @returns {any} */
function viewAt(bytes, offset, size) {
  checkWithin(offset, 'offset', 0, bytes.length - size);
  return new DataView(bytes.buffer, bytes.byteOffset + offset, size);
}

/** @param {number | bigint} value @param {number} size @param {boolean} signed */
function checkFits(value, size, signed) {
  const bits = 8 * size - Number(signed);
  const least = signed ? -(2 ** bits) : 0;
  if (!(value < least || value >= 2 ** bits)) return;
  const n = size === 8 ? 'n' : '';
  const power = `2${n} ** ${bits}${n}`;
  const range =
    size > 4 ? `>= ${signed ? `-(${power})` : `0${n}`} and < ${power}` : `>= ${least} and <= ${2 ** bits - 1}`;
  throw errors().outOfRange('value', range, value);
}

/** @param {any} prototype @param {string} name @param {Function} read @param {Function} write */
function define(prototype, name, read, write) {
  const alias = name.replace('UInt', 'Uint');
  prototype[`read${name}`] = prototype[`read${alias}`] = read;
  prototype[`write${name}`] = prototype[`write${alias}`] = write;
}

/** @param {object} prototype @param {string} name @param {string} type DataView's name for it @param {number} size */
function defineFixed(prototype, name, type, size) {
  const littleEndian = name.endsWith('LE');
  const [getter, setter] = [`get${type}`, `set${type}`];
  /** @this {Uint8Array} */
  function read(offset = 0) {
    return viewAt(this, offset, size)[getter](0, littleEndian);
  }
  /** @this {Uint8Array} @param {number | bigint} value */
  function write(value, offset = 0) {
    if (type.startsWith('Big') && typeof value !== 'bigint') throw errors().invalidType('value', 'bigint', value);
    if (!type.startsWith('Float')) checkFits(value, size, !type.includes('Uint'));
    viewAt(this, offset, size)[setter](0, value, littleEndian);
    return offset + size;
  }
  define(prototype, name, read, write);
}

/** @param {object} prototype @param {string} name */
function defineVariable(prototype, name) {
  const littleEndian = name.endsWith('LE');
  const signed = name.startsWith('Int');
  /** @this {Uint8Array} @param {number} offset @param {number} size */
  function read(offset, size) {
    checkWithin(size, 'byteLength', 1, 6);
    const view = viewAt(this, offset, size);
    let value = 0;
    for (let i = 0; i < size; i++) value = value * 256 + view.getUint8(littleEndian ? size - 1 - i : i);
    return signed && value >= 256 ** size / 2 ? value - 256 ** size : value;
  }
  /** @this {Uint8Array} @param {number} value @param {number} offset @param {number} size */
  function write(value, offset, size) {
    checkWithin(size, 'byteLength', 1, 6);
    checkFits(value, size, signed);
    const view = viewAt(this, offset, size);
    for (let i = 0; i < size; i++)
      view.setUint8(littleEndian ? i : size - 1 - i, Math.floor(Math.trunc(value) / 256 ** i));
    return offset + size;
  }
  define(prototype, name, read, write);
}

/** @param {any} prototype */
function install(prototype) {
  defineFixed(prototype, 'Int8', 'Int8', 1);
  defineFixed(prototype, 'UInt8', 'Uint8', 1);
  for (const order of ['LE', 'BE']) {
    for (const bits of [16, 32, 64]) {
      const big = bits === 64 ? 'Big' : '';
      defineFixed(prototype, `${big}Int${bits}${order}`, `${big}Int${bits}`, bits / 8);
      defineFixed(prototype, `${big}UInt${bits}${order}`, `${big}Uint${bits}`, bits / 8);
    }
    defineFixed(prototype, `Float${order}`, 'Float32', 4);
    defineFixed(prototype, `Double${order}`, 'Float64', 8);
    defineVariable(prototype, `Int${order}`);
    defineVariable(prototype, `UInt${order}`);
  }
  for (const size of [2, 4, 8]) {
    prototype[`swap${size * 8}`] = /** @this {Uint8Array} */ function swap() {
      if (this.length % size !== 0) {
        throw errors().codedError(
          'ERR_INVALID_BUFFER_SIZE',
          `Buffer size must be a multiple of ${size * 8}-bits`,
          RangeError,
        );
      }
      for (let i = 0; i < this.length; i += size) this.subarray(i, i + size).reverse();
      return this;
    };
  }
}

module.exports = { install };
