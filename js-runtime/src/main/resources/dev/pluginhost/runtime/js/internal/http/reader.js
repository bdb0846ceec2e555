// Reads HTTP/1.1 messages (RFC 9112) from a socket.
const { codedError } = require('../errors.js');
const { MAX_HEADER_SIZE } = require('./syntax.js');

/** @typedef {{startLine: string, rawHeaders: string[]}} Head */

/** @param {string} what */
function malformed(what) {
  return codedError('HPE_INVALID_CONSTANT', `Parse Error: ${what}`);
}

function cutOff() {
  return codedError('ECONNRESET', 'aborted');
}

class MessageReader {
  #next;
  #release;
  /** @type {Buffer} */
  #buffered = Buffer.alloc(0);

  /** @param {() => Promise<Buffer | null>} next gives null at the end @param {() => void} release */
  constructor(next, release) {
    this.#next = next;
    this.#release = release;
  }

  /** @param {import('node:stream').Duplex} socket */
  static of(socket) {
    const events = ['readable', 'end', 'close'];
    /** @type {(value?: unknown) => void} */
    let wake = () => {};
    const listener = () => wake();
    async function next() {
      for (;;) {
        const chunk = socket.read();
        if (chunk !== null || socket.readableEnded || socket.destroyed) return chunk;
        await new Promise((resolve) => (wake = resolve));
      }
    }
    for (const event of events) socket.on(event, listener);
    return new MessageReader(next, () => events.forEach((event) => socket.removeListener(event, listener)));
  }

  /**
   * Gives up the socket, for a change of protocol.
   * @returns {Buffer} what was read beyond the head
   */
  detach() {
    this.#release();
    return this.#buffered;
  }

  /** @returns {Promise<boolean>} false if the socket has no more */
  async #fill() {
    const chunk = await this.#next();
    if (chunk !== null) this.#buffered = this.#buffered.length === 0 ? chunk : Buffer.concat([this.#buffered, chunk]);
    return chunk !== null;
  }

  /** @param {number} count */
  #take(count) {
    const taken = this.#buffered.subarray(0, count);
    this.#buffered = this.#buffered.subarray(taken.length);
    return taken;
  }

  /** @param {string} delimiter @returns {Promise<string | null>} null if the socket ends first */
  async #readUntil(delimiter) {
    for (;;) {
      const end = this.#buffered.subarray(0, MAX_HEADER_SIZE).indexOf(delimiter);
      if (end >= 0) return this.#take(end + delimiter.length).toString('latin1', 0, end);
      if (this.#buffered.length >= MAX_HEADER_SIZE)
        throw codedError('HPE_HEADER_OVERFLOW', 'Parse Error: Header overflow');
      if (!(await this.#fill())) return null;
    }
  }

  async #readLine() {
    const line = await this.#readUntil('\r\n');
    if (line === null) throw cutOff();
    return line;
  }

  /** @returns {Promise<Head | null>} null if the socket ends first */
  async readHead() {
    const text = await this.#readUntil('\r\n\r\n');
    if (text === null) return null;
    const [startLine, ...lines] = text.trimStart().split('\r\n');
    const rawHeaders = lines.flatMap((line) => {
      const field = /^([^\s:]+):(.*)$/.exec(line);
      if (!field) throw malformed('Invalid header token');
      return [field[1], field[2].trim()];
    });
    return { startLine, rawHeaders };
  }

  /** The head of a response, which may be an interim one. Null if the socket ends first. */
  async readResponseHead() {
    const head = await this.readHead();
    if (head === null) return null;
    const [, httpVersion, status, statusMessage = ''] =
      /^HTTP\/(1\.[01]) (\d{3})(?: (.*))?$/.exec(head.startLine) ?? [];
    if (!status) throw malformed('Expected HTTP/');
    return { httpVersion, statusCode: Number(status), statusMessage, rawHeaders: head.rawHeaders };
  }

  /** @param {number} length Infinity for all that is left */
  async *#readBytes(length) {
    for (let left = length; left > 0;) {
      if (this.#buffered.length === 0 && !(await this.#fill())) {
        if (length === Infinity) return;
        throw cutOff();
      }
      const chunk = this.#take(left);
      left -= chunk.length;
      yield chunk;
    }
  }

  /** @param {number} length */
  async readExactly(length) {
    return Buffer.concat(await Array.fromAsync(this.#readBytes(length)));
  }

  async *#readChunks() {
    for (;;) {
      const digits = /^[0-9a-f]{1,12}(?=\s*(;|$))/i.exec(await this.#readLine())?.[0];
      if (digits === undefined) throw malformed('Invalid character in chunk size');
      if (parseInt(digits, 16) === 0) break;
      yield* this.#readBytes(parseInt(digits, 16));
      if ((await this.#readLine()) !== '') throw malformed('Expected the end of a chunk');
    }
    while ((await this.#readLine()) !== '');
  }

  /**
   * @param {Record<string, any>} headers
   * @param {number} unframedLength the length of a body whose headers give none
   */
  readBody({ 'transfer-encoding': coding, 'content-length': length }, unframedLength) {
    if (length !== undefined && (coding || !/^\d+$/.test(length))) throw malformed('Invalid Content-Length');
    return /chunked$/i.test(coding ?? '') ? this.#readChunks() : this.#readBytes(Number(length ?? unframedLength));
  }
}

module.exports = { MessageReader, malformed };
