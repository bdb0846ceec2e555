// An agent on Streamable HTTP, with no recovery of its own.
import http from 'node:http';
import { text } from 'node:stream/consumers';

export const GREETING = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'bench', version: '1' } };

const sockets = new http.Agent({ keepAlive: true, noDelay: true });

export class Agent {
  #url;
  /** @type {http.OutgoingHttpHeaders} */
  #headers = { 'content-type': 'application/json', accept: 'application/json' };
  #lastId = 0;

  /** @param {string} url */
  constructor(url) {
    this.#url = url;
  }

  /** Shakes hands, and holds a stream open for notices as real agents do. */
  async connect() {
    await this.request('initialize', GREETING);
    (await this.#send('GET')).on('error', () => {}).resume();
    return this;
  }

  /** @param {string} method @param {object} [params] @returns {Promise<any>} */
  async request(method, params = {}) {
    const response = await this.#send('POST', JSON.stringify({ jsonrpc: '2.0', id: ++this.#lastId, method, params }));
    this.#headers['mcp-session-id'] ??= response.headers['mcp-session-id'];
    const { result, error } = JSON.parse(await text(response));
    if (error) throw new Error(error.message);
    return result;
  }

  /** The text that the tool gives, or nothing if it fails. @param {string} name @param {string} given @returns {Promise<string | undefined>} */
  async call(name, given = 'hi') {
    const result = await this.request('tools/call', { name, arguments: { text: given } });
    return result.isError ? undefined : result.content[0].text;
  }

  /** @param {string} method @param {string} [body] @returns {Promise<http.IncomingMessage>} */
  #send(method, body) {
    return new Promise((resolve, reject) => http.request(this.#url, { method, headers: this.#headers, agent: sockets }, resolve).on('error', reject).end(body));
  }
}
