const { CloseEvent, ErrorEvent, Event, EventTarget, MessageEvent, defineHandlers } = require('./events.js');
const { DOMException } = require('./dom-exception.js');
const { Headers } = require('./headers.js');
const { WebSocketLink } = require('../internal/http/web-socket-link.js');
const { asBuffer } = require('../internal/as-buffer.js');
const { bytesOf } = require('./blob.js');
const { held } = require('../internal/loop.js');

const STATES = { CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3 };
/** How long a server has to answer a close. */
const CLOSE_MILLIS = 30_000;
const ABNORMAL_CLOSURE = 1006;
const LONGEST_REASON = 123;

class WebSocket extends EventTarget {
  readyState = STATES.CONNECTING;
  protocol = '';
  extensions = '';
  bufferedAmount = 0;
  /** Bun's default. */
  binaryType = 'nodebuffer';
  #link;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #closeTimer;

  /** @param {string | URL} url @param {any} [options] subprotocols, or an object with `protocols` and `headers` */
  constructor(url, options = []) {
    super();
    this.url = new URL(url).href.replace(/^http/, 'ws');
    const { protocols = [], headers = {} } =
      typeof options === 'string' || Array.isArray(options) ? { protocols: options } : options;
    if (!/^wss?:/.test(this.url)) throw new DOMException(`Expected a ws: or wss: URL, got ${this.url}`, 'SyntaxError');
    const extraHeaders = new Headers(headers);
    this.#link = new WebSocketLink();
    held(this.#run(this.#link.connect(new URL(this.url), [protocols].flat(), extraHeaders)));
  }

  /** @param {Promise<string>} connected */
  async #run(connected) {
    let closure = { code: ABNORMAL_CLOSURE, reason: '' };
    let failure;
    try {
      this.protocol = await connected;
      if (this.readyState === STATES.CONNECTING) {
        this.readyState = STATES.OPEN;
        this.dispatchEvent(new Event('open'));
      }
      closure = await this.#link.receive((data) => {
        if (this.readyState === STATES.OPEN)
          this.dispatchEvent(new MessageEvent('message', { data: this.#convert(data) }));
      });
    } catch (error) {
      failure = error;
    }
    clearTimeout(this.#closeTimer);
    this.#link.close();
    // As in Bun, an open connection that just ends gets only a close event.
    const dropped = this.readyState !== STATES.CONNECTING && failure?.code === 'ECONNRESET';
    this.readyState = STATES.CLOSED;
    if (failure && !dropped) this.dispatchEvent(new ErrorEvent('error', { error: failure, message: failure.message }));
    this.dispatchEvent(new CloseEvent('close', { ...closure, wasClean: !failure }));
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
    const binary = data instanceof ArrayBuffer || data instanceof Blob || ArrayBuffer.isView(data);
    if (this.readyState === STATES.OPEN) this.#link.send(binary ? bytesOf(data) : String(data));
  }

  close(code = 1000, reason = '') {
    if (code !== 1000 && !(code >= 3000 && code <= 4999)) throw new DOMException('invalid code', 'InvalidAccessError');
    if (Buffer.byteLength(String(reason)) > LONGEST_REASON)
      throw new DOMException('The reason is too long', 'SyntaxError');
    if (this.readyState >= STATES.CLOSING) return;
    if (this.readyState === STATES.CONNECTING) this.#link.close();
    else this.#link.sendClose({ code, reason: String(reason) });
    this.readyState = STATES.CLOSING;
    this.#closeTimer = setTimeout(() => this.#link.close(), CLOSE_MILLIS);
  }
}
defineHandlers(WebSocket.prototype, 'open', 'message', 'error', 'close');
for (const holder of [WebSocket, WebSocket.prototype]) Object.assign(holder, STATES);

module.exports = { WebSocket };
