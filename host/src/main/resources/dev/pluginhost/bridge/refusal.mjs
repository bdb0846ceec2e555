// Fails OpenCode's attempt to connect, in such a way that it shows the cause.
import { randomUUID } from 'node:crypto';

/** @typedef {import('node:http').ServerResponse} ServerResponse */

const ROUTE = '/refusal/stream/';

/** @param {string} cause @param {Buffer} request */
const errorFor = (cause, request) => JSON.stringify({ jsonrpc: '2.0', id: JSON.parse(String(request)).id ?? null, error: { code: -32000, message: cause } });

export class Refusals {
  /** @type {Map<string, {stream: ServerResponse, cause: string}>} by the route to which their client posts */
  #streams = new Map();

  /**
   * OpenCode 1 tries legacy SSE after Streamable HTTP, and shows only that second error. So a GET
   * opens such a stream, on which the handshake then fails in the same words.
   * @param {string} cause
   * @param {string | undefined} method
   * @param {Buffer} body
   * @param {ServerResponse} response
   */
  answer(cause, method, body, response) {
    if (method !== 'GET') return void response.writeHead(200, { 'content-type': 'application/json' }).end(errorFor(cause, body));
    const route = ROUTE + randomUUID();
    this.#streams.set(route, { stream: response, cause });
    response.on('close', () => this.#streams.delete(route));
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(`event: endpoint\ndata: ${route}\n\n`);
  }

  /**
   * Returns whether the request belonged to one of those streams.
   * @param {string} route
   * @param {Buffer} body
   * @param {ServerResponse} response
   */
  answerOnStream(route, body, response) {
    const open = this.#streams.get(route);
    if (!open) return false;
    open.stream.write(`event: message\ndata: ${errorFor(open.cause, body)}\n\n`);
    response.writeHead(202).end();
    return true;
  }
}
