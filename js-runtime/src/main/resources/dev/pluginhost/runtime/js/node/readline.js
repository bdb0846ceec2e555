// Reads lines from a stream. There is no terminal, so no line editing, history or completion.
const EventEmitter = require('./events.js');
const { StringDecoder } = require('./string_decoder.js');
const { lazyProxy } = require('../internal/lazy.js');
const { nextTick } = require('../internal/loop.js');

class Interface extends EventEmitter {
  terminal = false;
  closed = false;
  #decoder = new StringDecoder();
  #partial = '';
  #afterReturn = false;
  #prompt;
  /** @type {((answer: string) => void) | undefined} */
  #question;
  #listeners = {
    data: (/** @type {string | Uint8Array} */ chunk) => this.write(chunk),
    error: (/** @type {Error} */ error) => this.emit('error', error),
    end: () => {
      const last = this.#partial + this.#decoder.end();
      if (last !== '') this.#deliver(last);
      this.close();
    },
  };

  /** @param {any} source options, or the input @param {any} [target] */
  constructor(source, target) {
    super();
    const {
      input,
      output,
      prompt = '> ',
      signal,
    } = source.input ? source : { input: source, output: target, signal: undefined };
    this.input = input;
    this.output = output;
    this.#prompt = prompt;
    for (const [event, listener] of Object.entries(this.#listeners)) input.on(event, listener);
    signal?.addEventListener('abort', () => this.close(), { once: true });
    input.resume();
  }

  /** @param {string | Uint8Array} chunk */
  write(chunk) {
    const decoded = this.#decoder.write(chunk);
    if (decoded === '') return;
    const text = this.#afterReturn && decoded[0] === '\n' ? decoded.slice(1) : decoded;
    this.#afterReturn = decoded.endsWith('\r');
    const lines = text.replaceAll('\r\n', '\n').replaceAll('\r', '\n').split('\n');
    lines[0] = this.#partial + lines[0];
    this.#partial = lines.pop() ?? '';
    for (const line of lines) this.#deliver(line);
  }

  /** @param {string} line */
  #deliver(line) {
    const question = this.#question;
    this.#question = undefined;
    if (question) question(line);
    else this.emit('line', line);
  }

  /** @param {string} query @param {any[]} rest options, if any, and a callback */
  question(query, ...rest) {
    if (this.closed) throw require('../internal/errors.js').codedError('ERR_USE_AFTER_CLOSE', 'readline was closed');
    this.#question = rest.at(-1);
    this.output?.write(query);
  }

  prompt() {
    this.output?.write(this.#prompt);
  }

  /** @param {string} prompt */
  setPrompt(prompt) {
    this.#prompt = prompt;
  }

  getPrompt() {
    return this.#prompt;
  }

  pause() {
    this.input.pause();
    this.emit('pause');
    return this;
  }

  resume() {
    this.input.resume();
    this.emit('resume');
    return this;
  }

  close() {
    if (this.closed) return;
    this.closed = true;
    for (const [event, listener] of Object.entries(this.#listeners)) this.input.removeListener(event, listener);
    this.pause();
    this.emit('close');
  }

  [Symbol.asyncIterator]() {
    const events = EventEmitter.on(this, 'line', { close: ['close'] });
    if (this.closed) events.return();
    return (async function* lines() {
      for await (const [line] of events) yield line;
    })();
  }

  [Symbol.dispose]() {
    this.close();
  }
}

Object.defineProperty(Interface.prototype.question, Symbol.for('nodejs.util.promisify.custom'), {
  /** @this {Interface} @param {string} query */
  value: function question(query) {
    return new Promise((resolve) => this.question(query, resolve));
  },
});

/**
 * A function that writes an escape sequence to a stream.
 * @param {(...args: any[]) => string} sequence
 */
function cursorFunction(sequence) {
  return (/** @type {{write(text: string): boolean} | null} */ stream, /** @type {any[]} */ ...args) => {
    if (typeof args.at(-1) === 'function') nextTick(args.pop(), null);
    return stream?.write(sequence(...args)) ?? true;
  };
}

/** @param {number} distance @param {string} back @param {string} forth */
function move(distance, back, forth) {
  return distance ? `\x1b[${Math.abs(distance)}${distance < 0 ? back : forth}` : '';
}

module.exports = {
  Interface,
  /** @param {unknown} source @param {unknown} [target] */
  createInterface: (source, target) => new Interface(source, target),
  clearLine: cursorFunction((direction) => `\x1b[${direction < 0 ? 1 : direction > 0 ? 0 : 2}K`),
  clearScreenDown: cursorFunction(() => '\x1b[0J'),
  cursorTo: cursorFunction((x, y) => (y === undefined ? `\x1b[${x + 1}G` : `\x1b[${y + 1};${x + 1}H`)),
  moveCursor: cursorFunction((dx, dy) => move(dx, 'D', 'C') + move(dy, 'A', 'B')),
  promises: lazyProxy(() => require('../internal/builtins.js').builtin('node:readline/promises'), {}),
};
