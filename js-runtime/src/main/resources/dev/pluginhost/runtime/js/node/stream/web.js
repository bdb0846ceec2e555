const { toBytes } = require('../../internal/encoding.js');
const { TextDecoder } = require('../../web/text.js');

/** @type {typeof import('node:stream/web')} */
const streams = require('library/web-streams-polyfill/dist/ponyfill.es2018.js');

class TextEncoderStream extends streams.TransformStream {
  encoding = 'utf-8';

  constructor() {
    let highSurrogate = '';
    super({
      transform(chunk, controller) {
        const text = highSurrogate + String(chunk);
        highSurrogate = (text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800 ? text.slice(-1) : '';
        if (text !== highSurrogate) controller.enqueue(toBytes(text.slice(0, text.length - highSurrogate.length)));
      },
      flush(controller) {
        if (highSurrogate) controller.enqueue(toBytes(highSurrogate));
      },
    });
  }
}

/**
 * A transformer that leaves out empty chunks.
 * @param {(chunk: any) => {length: number}} update
 * @param {() => {length: number}} finish
 * @returns {import('node:stream/web').Transformer}
 */
function transformer(update, finish) {
  /** @param {{length: number}} output @param {{enqueue(chunk: unknown): void}} controller */
  const emit = (output, controller) => (output.length > 0 ? controller.enqueue(output) : undefined);
  return {
    transform: (chunk, controller) => emit(update(chunk), controller),
    flush: (controller) => emit(finish(), controller),
  };
}

class TextDecoderStream extends streams.TransformStream {
  /** @param {string} [label] @param {object} [options] */
  constructor(label, options) {
    const decoder = new TextDecoder(label, options);
    super(
      transformer(
        (chunk) => decoder.decode(toBytes(chunk), { stream: true }),
        () => decoder.decode(),
      ),
    );
    this.encoding = decoder.encoding;
    this.fatal = decoder.fatal;
    this.ignoreBOM = decoder.ignoreBOM;
  }
}

/** @param {boolean} compress */
function codecStream(compress) {
  return class extends streams.TransformStream {
    /** @param {string} format */
    constructor(format) {
      if (!['gzip', 'deflate', 'deflate-raw'].includes(format))
        throw new TypeError(`Unsupported compression format: ${format}`);
      const codec = binding('zlib').codec(format, compress, -1);
      super(
        transformer(
          (chunk) => codec.update(toBytes(chunk), false),
          () => codec.finish(),
        ),
      );
    }
  };
}

// Bun's additions, which scripts use on a child's output and on a response's body.
for (const name of ['text', 'json', 'bytes', 'blob']) {
  /** @this {ReadableStream} */
  const value = function () {
    return Reflect.get(require('../../internal/consume.js'), name)(this);
  };
  Object.defineProperty(streams.ReadableStream.prototype, name, { value, writable: true, configurable: true });
}

module.exports = {
  ...streams,
  TextDecoderStream,
  TextEncoderStream,
  CompressionStream: codecStream(true),
  DecompressionStream: codecStream(false),
};
