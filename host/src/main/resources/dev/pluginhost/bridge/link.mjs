// One connection to the host, which carries an agent's lines as frames: the payload's length and a
// number, 32 bits each, and the payload.
//
// To the host, a positive number names a line, and 0 repeats the greeting that an earlier host answered.
// From the host, N settles line N with its answer, if it has one; 0 is any other message; and -N
// says why line N was not acted on, with no reason if the host is ending.
import { NotSent, exchange } from './http.mjs';
import { http } from './node.mjs';

/** @typedef {import('./http.mjs').Host} Host */
/** @typedef {{directory: string, agent: string, session: string, resumed: boolean}} Visitor */
/** @typedef {{onFrame(number: number, payload: Buffer): void, onDrain(): void, onClose(): void}} Listener */

const PROTOCOL = 'plugin-host-link/1';
const HEADER_BYTES = 8;
const OPEN_WITHIN = 30_000;
/** The host is ending, or is not the one that was given the environment. */
const TRY_AGAIN = [503, 409];

export class Link {
  #socket;
  /** @type {Buffer[]} */
  #chunks = [];
  #buffered = 0;
  #needed = HEADER_BYTES;

  /** @param {Host} host @param {Visitor} visitor @param {Listener} listener */
  static async open(host, { directory, agent, session, resumed }, listener) {
    const { PLUGIN_HOST_TOKEN: _token, ...variables } = process.env;
    const { id } = await exchange(host, 'POST', '/api/environment', { directory: process.cwd(), variables }, OPEN_WITHIN);
    const query = new URLSearchParams({ directory, ambient: 'true', environment: id, agent, session, pid: String(process.pid) });
    if (resumed) query.set('resumed', 'true');
    return new Link(await upgrade(host, `/api/link?${query}`), listener);
  }

  /** @param {import('node:net').Socket} socket @param {Listener} listener */
  constructor(socket, listener) {
    this.#socket = socket.setNoDelay().setTimeout(0);
    socket.on('data', (chunk) => this.#take(chunk, listener));
    socket.on('drain', () => listener.onDrain());
    // At once, so that no further line is written to a host that is known to be gone.
    const lost = () => {
      socket.off('end', lost).off('error', lost).on('error', () => {}).destroy();
      listener.onClose();
    };
    socket.on('end', lost).on('error', lost);
  }

  /** @param {number} number @param {Buffer} line */
  send(number, line) {
    const frame = Buffer.allocUnsafe(HEADER_BYTES + line.length);
    frame.writeInt32BE(line.length, 0);
    frame.writeInt32BE(number, 4);
    frame.set(line, HEADER_BYTES);
    this.#socket.write(frame);
  }

  get isFull() {
    return this.#socket.writableNeedDrain;
  }

  /** @param {boolean} paused */
  set paused(paused) {
    if (paused !== this.#socket.isPaused()) this.#socket[paused ? 'pause' : 'resume']();
  }

  /** The listener hears no more. The host cancels what is open. */
  close() {
    this.#socket.destroy();
  }

  /** @param {Buffer} chunk @param {Listener} listener */
  #take(chunk, listener) {
    this.#chunks.push(chunk);
    this.#buffered += chunk.length;
    if (this.#buffered < this.#needed) return;
    let bytes = this.#chunks.length === 1 ? chunk : Buffer.concat(this.#chunks);
    while (!this.#socket.destroyed) {
      this.#needed = HEADER_BYTES + (bytes.length < HEADER_BYTES ? 0 : bytes.readInt32BE(0));
      if (bytes.length < this.#needed) break;
      listener.onFrame(bytes.readInt32BE(4), bytes.subarray(HEADER_BYTES, this.#needed));
      bytes = bytes.subarray(this.#needed);
    }
    this.#chunks = bytes.length ? [bytes] : [];
    this.#buffered = bytes.length;
  }
}

/**
 * @param {Host} host
 * @param {string} path
 * @returns {Promise<import('node:net').Socket>}
 */
function upgrade({ address, port, token }, path) {
  const headers = { connection: 'upgrade', upgrade: PROTOCOL, authorization: `Bearer ${token}` };
  return new Promise((resolve, reject) => {
    const request = http.request({ host: address, port, path, headers, agent: false, timeout: OPEN_WITHIN });
    request
      .on('upgrade', (_response, socket) => resolve(socket))
      .on('response', ({ statusCode = 0 }) => {
        request.destroy();
        reject(new (TRY_AGAIN.includes(statusCode) ? NotSent : Error)(`the host on port ${port} answered HTTP ${statusCode}`));
      })
      .on('timeout', () => request.destroy(new Error('the host does not answer')))
      .on('error', (error) => reject(new NotSent(error.message)))
      .end();
  });
}
