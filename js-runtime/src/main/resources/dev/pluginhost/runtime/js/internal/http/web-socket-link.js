// The client's side of the WebSocket protocol (RFC 6455), without extensions. The JDK has a client, but
// it loses the end of a connection that breaks while a message is being delivered.
const { MessageReader } = require('./reader.js');
const { asBuffer } = require('../as-buffer.js');
const { concatBytes, decode, toBytes } = require('../encoding.js');
const { pairsOf, validateHeaderName } = require('./syntax.js');

const crypto = binding('crypto');

const OPCODES = { continuation: 0, text: 1, binary: 2, close: 8, ping: 9, pong: 10 };
const ACCEPT_SUFFIX = '258EAFA5-E914-47DA-95CA-C5AB0DC85B11';
const FINAL = 0x80;
const MASKED = 0x80;
const LONGEST_CONTROL_FRAME = 125;
const NO_STATUS = 1005;

/** @typedef {{code: number, reason: string}} Closure */

/** @param {number} opcode @param {Uint8Array} payload */
function frameOf(opcode, payload) {
  const { length } = payload;
  const head = Buffer.alloc(length < 126 ? 2 : length < 0x10000 ? 4 : 10);
  head[0] = FINAL | opcode;
  head[1] = MASKED | (head.length === 2 ? length : head.length === 4 ? 126 : 127);
  if (head.length === 4) head.writeUInt16BE(length, 2);
  if (head.length === 10) head.writeUInt32BE(length, 6);
  // Four bytes at a time, since this loop is interpreted.
  const mask = new Int32Array(crypto.random(4).buffer);
  const words = new Int32Array(Math.ceil(length / 4));
  const masked = new Uint8Array(words.buffer, 0, length);
  masked.set(payload);
  for (let i = 0; i < words.length; i++) words[i] ^= mask[0];
  return concatBytes([head, toBytes(mask), masked]);
}

/** @param {string} key */
function acceptanceOf(key) {
  const hash = require('../crypto/hash.js').createHash('sha1');
  return hash.update(key + ACCEPT_SUFFIX).digest('base64');
}

/** @param {Uint8Array} bytes */
function strictText(bytes) {
  return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
}

class WebSocketLink {
  #socket = binding('sockets').open();
  #reader = new MessageReader(
    () => this.#socket.read().then((chunk) => chunk && asBuffer(chunk)),
    () => {},
  );
  #written = Promise.resolve();
  #closeSent = false;

  /**
   * @param {URL} url
   * @param {string[]} protocols
   * @param {Iterable<[string, string]>} extraHeaders with names in lower case
   * @returns {Promise<string>} the subprotocol that the server chose
   */
  async connect(url, protocols, extraHeaders) {
    for (const protocol of protocols) validateHeaderName(protocol, 'A subprotocol');
    const secure = url.protocol === 'wss:';
    const host = url.hostname.replace(/^\[|\]$/g, '');
    await this.#socket.connect(host, Number(url.port || (secure ? 443 : 80)), null);
    if (secure) await this.#socket.secure(host, true, null);

    const key = decode(crypto.random(16), 'base64');
    const fields = Object.entries({
      host: url.host,
      ...Object.fromEntries(extraHeaders),
      connection: 'Upgrade',
      upgrade: 'websocket',
      'sec-websocket-key': key,
      'sec-websocket-version': '13',
      ...(protocols.length > 0 && { 'sec-websocket-protocol': protocols.join(', ') }),
    }).map(([name, value]) => `${name}: ${value}\r\n`);
    await this.#socket.write(toBytes(`GET ${url.pathname}${url.search} HTTP/1.1\r\n${fields.join('')}\r\n`, 'latin1'));

    const head = await this.#reader.readResponseHead();
    if (head?.statusCode !== 101) throw new Error(`Expected the status 101, and got ${head?.statusCode ?? 'none'}`);
    const headers = new Headers(pairsOf(head.rawHeaders));
    if (headers.get('sec-websocket-accept') !== acceptanceOf(key)) throw new Error('The server is no WebSocket server');
    const chosen = headers.get('sec-websocket-protocol') ?? '';
    if (chosen && !protocols.includes(chosen)) throw new Error(`The subprotocol ${chosen} was not offered`);
    return chosen;
  }

  async #readFrame() {
    const [first, second] = await this.#reader.readExactly(2);
    const [final, opcode] = [(first & FINAL) !== 0, first & 0x7f];
    const badControl = opcode >= OPCODES.close && (!final || second > LONGEST_CONTROL_FRAME);
    if (second & MASKED || badControl || !Object.values(OPCODES).includes(opcode))
      throw new Error('The server sent an invalid frame');
    let length = second;
    if (second === 126) length = (await this.#reader.readExactly(2)).readUInt16BE();
    if (second === 127) length = Number((await this.#reader.readExactly(8)).readBigUInt64BE());
    return { final, opcode, payload: await this.#reader.readExactly(length) };
  }

  /**
   * Hands over each message until the server closes. Rejects if the connection breaks first.
   * @param {(message: string | Uint8Array<ArrayBuffer>) => void} deliver
   * @returns {Promise<Closure>}
   */
  async receive(deliver) {
    /** @type {{text: boolean, parts: Uint8Array[]} | undefined} */
    let message;
    for (;;) {
      const { final, opcode, payload } = await this.#readFrame();
      if (opcode === OPCODES.close) return this.#answerClose(payload);
      if (opcode === OPCODES.ping) this.#write(OPCODES.pong, payload);
      if (opcode > OPCODES.close) continue;
      if ((opcode === OPCODES.continuation) !== (message !== undefined))
        throw new Error('The server sent the parts of a message out of order');
      message ??= { text: opcode === OPCODES.text, parts: [] };
      message.parts.push(payload);
      if (!final) continue;
      const bytes = concatBytes(message.parts);
      deliver(message.text ? strictText(bytes) : bytes);
      message = undefined;
    }
  }

  /** @param {Buffer} payload */
  async #answerClose(payload) {
    await this.#write(OPCODES.close, payload.subarray(0, 2));
    return { code: payload.length < 2 ? NO_STATUS : payload.readUInt16BE(), reason: strictText(payload.subarray(2)) };
  }

  /** @param {string | Uint8Array} message */
  send(message) {
    this.#write(typeof message === 'string' ? OPCODES.text : OPCODES.binary, toBytes(message));
  }

  /** @param {Closure} closure */
  sendClose({ code, reason }) {
    this.#write(OPCODES.close, concatBytes([Uint8Array.of(code >> 8, code), toBytes(reason)]));
  }

  /** A socket takes one write at a time. A failure shows in `receive`. @param {number} opcode @param {Uint8Array} payload */
  #write(opcode, payload) {
    if (this.#closeSent) return this.#written;
    this.#closeSent = opcode === OPCODES.close;
    const frame = frameOf(opcode, payload);
    return (this.#written = this.#written.then(() => this.#socket.write(frame)).catch(() => {}));
  }

  close() {
    this.#socket.close();
  }
}

module.exports = { WebSocketLink };
