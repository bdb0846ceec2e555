const { decode, toBytes } = require('../internal/encoding.js');
const { codedError } = require('../internal/errors.js');

const text = binding('text');

const UTF_8 = { name: 'utf-8', charset: 'utf-8' };

class TextEncoder {
  get encoding() {
    return 'utf-8';
  }

  encode(input = '') {
    return toBytes(String(input));
  }

  /** @param {string} source @param {Uint8Array} destination */
  encodeInto(source, destination) {
    const bytes = toBytes(source);
    let written = Math.min(bytes.length, destination.length);
    while (written > 0 && (bytes[written] & 0xc0) === 0x80) written--;
    const fitting = bytes.subarray(0, written);
    destination.set(fitting);
    return { read: written === bytes.length ? source.length : decode(fitting).length, written };
  }
}

class TextDecoder {
  #decoder;
  #midStream = false;

  /** @param {string} [label] @param {{fatal?: boolean, ignoreBOM?: boolean} | null} [options] */
  constructor(label = 'utf-8', options) {
    const known =
      label === 'utf-8' || label === 'utf8'
        ? UTF_8
        : require('../internal/encoding-labels.js').encodingOf(String(label));
    if (!known) throw codedError('ERR_ENCODING_NOT_SUPPORTED', `The "${label}" encoding is not supported`, RangeError);
    this.encoding = known.name;
    this.fatal = Boolean(options?.fatal);
    this.ignoreBOM = Boolean(options?.ignoreBOM);
    this.#decoder = text.decoder(known.charset, this.fatal);
  }

  /** @param {ArrayBufferView | ArrayBufferLike} [input] @param {{stream?: boolean} | null} [options] */
  decode(input = new Uint8Array(0), options) {
    const stream = Boolean(options?.stream);
    const bytes = toBytes(input);
    const atStart = !this.#midStream;
    try {
      const decoded = this.#decoder.decode(bytes, !stream);
      this.#midStream = stream && (this.#midStream || decoded !== '');
      return atStart && !this.ignoreBOM && decoded[0] === '\ufeff' ? decoded.slice(1) : decoded;
    } catch {
      const message = `The encoded data was not valid for encoding ${this.encoding}`;
      throw codedError('ERR_ENCODING_INVALID_ENCODED_DATA', message, TypeError);
    }
  }
}

function invalidCharacter() {
  return new (require('./dom-exception.js').DOMException)('Invalid character', 'InvalidCharacterError');
}

/** @param {unknown} data */
function btoa(data) {
  if (/[\u0100-\uffff]/.test(String(data))) throw invalidCharacter();
  return decode(toBytes(String(data), 'latin1'), 'base64');
}

/** @param {unknown} data */
function atob(data) {
  const packed = String(data).replace(/[\t\n\f\r ]/g, '');
  const digits = packed.length % 4 === 0 ? packed.replace(/==?$/, '') : packed;
  if (digits.length % 4 === 1 || /[^A-Za-z0-9+/]/.test(digits)) throw invalidCharacter();
  return decode(toBytes(digits, 'base64'), 'latin1');
}

module.exports = { TextDecoder, TextEncoder, atob, btoa };
