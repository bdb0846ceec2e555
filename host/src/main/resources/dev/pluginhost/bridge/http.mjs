// Requests to the host, each on a connection of its own: on a reused one, a request that never
// arrived cannot be told from one that was lost half-way.
import { http } from './node.mjs';

/** @typedef {import('node:http').IncomingMessage} Response */
/** @typedef {{address: string, port: number, token?: string}} Host */
/** @typedef {{headers?: import('node:http').OutgoingHttpHeaders, body?: Buffer | string, signal?: AbortSignal}} Options */

/** The host has certainly not acted on the request. */
export class NotSent extends Error {}

/** The header by which a host that is about to end turns a request away. */
const ENDING = 'plugin-host-ending';
const SCOPE_CLOSED = 410;

/**
 * Resolves when the response's headers have come.
 * @param {Host} host
 * @param {string} method
 * @param {string} path
 * @param {Options} [options]
 * @returns {Promise<Response>}
 */
export function send({ address, port, token }, method, path, { headers, body, signal } = {}) {
  return new Promise((resolve, reject) => {
    const all = { ...headers, connection: 'close', ...(token && { authorization: `Bearer ${token}` }) };
    http
      .request({ host: address, port, method, path, headers: all, agent: false, signal }, (response) => {
        if (response.headers[ENDING] || response.statusCode === SCOPE_CLOSED) {
          response.resume();
          reject(new NotSent('the host is ending'));
        } else {
          resolve(response);
        }
      })
      .on('error', (/** @type {NodeJS.ErrnoException} */ error) =>
        reject(error.code === 'ECONNREFUSED' ? new NotSent('the host is not listening') : error),
      )
      .end(body);
  });
}

/**
 * A request with JSON both ways, which must succeed.
 * @param {Host} host
 * @param {string} method
 * @param {string} path
 * @param {unknown} value
 * @param {number} limit in milliseconds
 * @returns {Promise<any>}
 */
export async function exchange(host, method, path, value, limit) {
  const response = await send(host, method, path, { body: JSON.stringify(value), signal: AbortSignal.timeout(limit) });
  const answer = JSON.parse((await readAll(response)).toString() || '{}');
  if (Number(response.statusCode) >= 400) {
    throw new Error(`the host on port ${host.port} answered HTTP ${response.statusCode}: ${answer.message}`);
  }
  return answer;
}

/** @param {AsyncIterable<Buffer>} stream */
export async function readAll(stream) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk);
  return Buffer.concat(chunks);
}

/**
 * The whole events and comments of one of the host's event streams, each with its blank line.
 * @param {Response} response
 */
export async function* events(response) {
  let event = '';
  let atLineStart = false;
  for await (const chunk of response.setEncoding('utf8')) {
    for (const piece of chunk.split(/(?<=\n)/)) {
      event += piece;
      if (atLineStart && piece === '\n') {
        yield event;
        event = '';
      }
      atLineStart = piece.endsWith('\n');
    }
  }
}

/** Keeps a proxy from seeing, or failing, what OpenCode and the bridge send over loopback. */
export function bypassProxy() {
  const { env } = process;
  if (!(env.HTTP_PROXY || env.http_proxy || env.ALL_PROXY || env.all_proxy)) return;
  const exempt = env.no_proxy || env.NO_PROXY || '';
  if (!exempt.split(/[\s,]+/).some((entry) => entry === '127.0.0.1' || entry === '*')) {
    env.NO_PROXY = env.no_proxy = exempt ? `${exempt},127.0.0.1` : '127.0.0.1';
  }
}
