const { CloseEvent, ErrorEvent, Event, EventTarget, MessageEvent, defineHandlers } = require('./events.js');
const { DOMException } = require('./dom-exception.js');
const { Headers } = require('./headers.js');
const { asBuffer } = require('../internal/as-buffer.js');
const { bytesOf } = require('./blob.js');
const { held } = require('../internal/loop.js');

const STATES = { CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3 };
const ABNORMAL_CLOSURE = 1006;

class WebSocket extends EventTarget {
  readyState = STATES.CONNECTING;
  protocol = '';
  extensions = '';
  bufferedAmount = 0;
  /** Bun's default. */
  binaryType = 'nodebuffer';
  #session;

  /** @param {string | URL} url @param {any} [options] subprotocols, or an object with `protocols` and `headers` */
  constructor(url, options = []) {
    super();
    this.url = new URL(url).href.replace(/^http/, 'ws');
    const { protocols = [], headers = {} } =
      typeof options === 'string' || Array.isArray(options) ? { protocols: options } : options;
    this.#session = binding('webSockets').open();
    held(this.#run(this.#session.connect(this.url, [protocols].flat(), [...new Headers(headers)].flat())));
  }

  /** @param {Promise<string>} connected */
  async #run(connected) {
    let closure = { code: ABNORMAL_CLOSURE, reason: '' };
    try {
      this.protocol = await connected;
      if (this.readyState === STATES.CONNECTING) {
        this.readyState = STATES.OPEN;
        this.dispatchEvent(new Event('open'));
      }
      let message = await this.#session.next();
      for (; message?.closeCode === 0; message = await this.#session.next()) {
        this.dispatchEvent(new MessageEvent('message', { data: this.#convert(message.data) }));
      }
      if (message) closure = { code: message.closeCode, reason: String(message.data) };
    } catch (error) {
      this.#session.close();
      this.dispatchEvent(new ErrorEvent('error', { error, message: error.message }));
    }
    this.readyState = STATES.CLOSED;
    this.dispatchEvent(new CloseEvent('close', { ...closure, wasClean: closure.code !== ABNORMAL_CLOSURE }));
  }

  /** @param {string | Uint8Array<ArrayBuffer>} data */
  #convert(data) {
    if (typeof data === 'string') return data;
    if (this.binaryType === 'blob') return new Blob([data]);
    return this.binaryType === 'arraybuffer' ? data.buffer : asBuffer(data);
  }

  /** @param {unknown} data */
  send(data) {
    if (this.readyState === STATES.CONNECTING) throw new DOMException('Sent before connected.', 'InvalidStateError');
    if (typeof data === 'string') this.#session.sendText(data);
    else this.#session.sendBytes(bytesOf(data));
  }

  close(code = 1000, reason = '') {
    if (code !== 1000 && !(code >= 3000 && code <= 4999)) throw new DOMException('invalid code', 'InvalidAccessError');
    if (this.readyState >= STATES.CLOSING) return;
    this.readyState = STATES.CLOSING;
    this.#session.sendClose(code, reason);
  }
}
defineHandlers(WebSocket.prototype, 'open', 'message', 'error', 'close');
for (const holder of [WebSocket, WebSocket.prototype]) Object.assign(holder, STATES);

module.exports = { WebSocket };
