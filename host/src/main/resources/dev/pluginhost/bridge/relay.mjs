// A loopback server inside OpenCode, at which its entries point. Unlike the host's port it never
// goes away, so OpenCode never sees a connection drop, and never holds the host's token.
import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { NotSent, events, readAll, send } from './http.mjs';
import { Refusals } from './refusal.mjs';

/** @typedef {{id?: string | number, method?: string, params?: {_meta?: Record<string, unknown>}}} Message */
/**
 * @typedef {object} Owner
 * @property {(route: string, inUse: boolean) => void} onUse told whether OpenCode is connected to a route
 * @property {(route: string) => Promise<string | undefined>} objection why a handshake is to fail, if it is
 */

const EVENT_STREAM = 'text/event-stream';
const RELAYED_HEADER = /^(accept|allow|content-type|last-event-id|mcp-.*)$/;
const OUTCOME = 'dev.pluginhost/outcome';
const MODERN_VERSION = 'io.modelcontextprotocol/protocolVersion';
const HOST_FAILED = 500;
const MAX_REFUSALS = 3;
/** How long OpenCode may take between closing a connection and opening its replacement. */
const RECONNECT_GRACE = 500;

export class Relay {
  #secret = `Bearer ${randomBytes(32).toString('hex')}`;
  #server = http.createServer((request, response) => void this.#serve(request, response).catch(() => response.destroy()));
  #origin = '';
  /** @type {Map<string, number>} open requests by route */
  #open = new Map();
  /** @type {Map<string, string>} by route, the error with which it answers */
  #failing = new Map();
  /** @type {Map<string, string | undefined>} by route, why its latest handshake has failed */
  #objections = new Map();
  #refusals = new Refusals();
  #scope;
  #owner;

  /**
   * @param {import('./scope.mjs').Scope} scope
   * @param {Owner} owner
   */
  constructor(scope, owner) {
    this.#scope = scope;
    this.#owner = owner;
  }

  async listen() {
    await once(this.#server.listen(0, '127.0.0.1').unref(), 'listening');
    // OpenCode would lose a call to an idle socket that was closed just as it was reused.
    this.#server.keepAliveTimeout = 0;
    this.#origin = `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (this.#server.address()).port}`;
  }

  /** @param {string} route below the scope's path */
  entryFor(route) {
    return { type: 'remote', url: this.#origin + route, headers: { Authorization: this.#secret }, oauth: false };
  }

  /**
   * An entry that fails to connect, with this error.
   * @param {string} name
   * @param {string} error
   */
  failingEntry(name, error) {
    const route = `/refusal/${encodeURIComponent(name)}`;
    this.#failing.set(route, error);
    return this.entryFor(route);
  }

  /** @param {{url?: string}} entry */
  serves(entry) {
    return Boolean(entry.url?.startsWith(`${this.#origin}/`));
  }

  close() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  /**
   * @param {http.IncomingMessage} request
   * @param {http.ServerResponse} response
   */
  async #serve(request, response) {
    const [given, expected] = [request.headers.authorization ?? '', this.#secret].map((text) => Buffer.from(text));
    if (given.length !== expected.length || !timingSafeEqual(given, expected)) return void response.writeHead(403).end();
    const route = String(request.url).split('?')[0];
    const gone = new AbortController();
    response.on('close', () => gone.abort());
    const options = { headers: relayed(request.headers), body: await readAll(request), signal: gone.signal };
    const opensSession = !request.headers['mcp-session-id'];
    if (this.#refusals.answerOnStream(route, options.body, response)) return;
    const standing = this.#failing.get(route) ?? (opensSession && request.method === 'GET' ? this.#objections.get(route) : undefined);
    if (standing) return this.#refusals.answer(standing, request.method, options.body, response);
    if (!/^\/(plugins|mcp\/[^/]+)$/.test(route)) return void response.writeHead(404).end();

    const path = this.#scope.path + route;
    this.#count(route, +1);
    if (request.method !== 'DELETE') this.#owner.onUse(route, true);
    try {
      if (request.method === 'POST') {
        const objection = opensSession ? await this.#owner.objection(route) : undefined;
        if (opensSession) this.#objections.set(route, objection);
        if (objection) this.#refusals.answer(objection, request.method, options.body, response);
        else await this.#post(path, options, response);
      } else if (request.method === 'GET') {
        await this.#listen(path, options, response);
      } else {
        // The end of a session is no reason to start a host.
        if (this.#scope.host) (await send(this.#scope.host, 'DELETE', path, options)).resume();
        response.end();
      }
    } finally {
      this.#count(route, -1);
      if (request.method === 'GET' && gone.signal.aborted) {
        setTimeout(() => this.#open.get(route) || this.#owner.onUse(route, false), RECONNECT_GRACE).unref();
      }
    }
  }

  /**
   * @param {string} route
   * @param {number} change
   */
  #count(route, change) {
    this.#open.set(route, (this.#open.get(route) ?? 0) + change);
  }

  /**
   * @param {string} path
   * @param {import('./http.mjs').Options} options
   * @param {http.ServerResponse} response
   */
  async #post(path, options, response) {
    try {
      const answer = await this.#deliver(path, options);
      if (answer.statusCode === HOST_FAILED) throw new Error(String(await readAll(answer)));
      const head = () => response.writeHead(Number(answer.statusCode), relayed(answer.headers));
      if (answer.headers['content-type']?.startsWith(EVENT_STREAM)) {
        head();
        for await (const event of events(answer)) response.write(event);
        response.end();
      } else {
        const body = await readAll(answer);
        head().end(body);
      }
    } catch (error) {
      if (!options.signal?.aborted) explain(error, JSON.parse(String(options.body)), response);
    }
  }

  /**
   * Sends a message again only if it has certainly not been acted on.
   * @param {string} path
   * @param {import('./http.mjs').Options} options
   */
  async #deliver(path, options) {
    for (let refusals = 0; ; refusals++) {
      const host = await this.#scope.ready().catch((error) => Promise.reject(new NotSent(error.message)));
      try {
        return await send(host, 'POST', path, options);
      } catch (error) {
        if (!(error instanceof NotSent) || refusals === MAX_REFUSALS) throw error;
        this.#scope.forget(host);
      }
    }
  }

  /**
   * One stream of notices for OpenCode, from one host after another.
   * @param {string} path
   * @param {import('./http.mjs').Options & {signal: AbortSignal}} options
   * @param {http.ServerResponse} response
   */
  async #listen(path, options, response) {
    response.writeHead(200, { 'content-type': EVENT_STREAM });
    for (; !options.signal.aborted; await sleep(250, undefined, { ref: false })) {
      response.write(':\n\n');
      const { host } = this.#scope;
      if (!host) continue;
      try {
        for await (const event of events(await send(host, 'GET', path, options))) response.write(event);
      } catch {
        // The scope notices a host's end by itself.
      }
    }
  }
}

/** @param {http.IncomingHttpHeaders} headers */
function relayed(headers) {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => RELAYED_HEADER.test(name)));
}

/**
 * Answers a message that the host did not.
 * @param {Error} cause
 * @param {Message | Message[]} body
 * @param {http.ServerResponse} response
 */
function explain(cause, body, response) {
  const answers = [body].flat().flatMap((message) => (message.id !== undefined && message.method ? [inPlaceOfAnswer(cause, message)] : []));
  if (answers.length === 0) return void response.writeHead(202).end();
  const json = JSON.stringify(Array.isArray(body) ? answers : answers[0]);
  if (response.headersSent) response.end(`event: message\ndata: ${json}\n\n`);
  else response.writeHead(200, { 'content-type': 'application/json' }).end(json);
}

/**
 * @param {Error} cause
 * @param {Message} request
 */
function inPlaceOfAnswer(cause, { id, method, params }) {
  const [outcome, text] =
    cause instanceof NotSent
      ? ['not_run', `plugin-host cannot be reached: ${cause.message}. The request did not run.`]
      : ['may_have_run', 'plugin-host ended or failed before it answered. The request may have run; check before repeating it.'];
  const marker = { [OUTCOME]: outcome };
  if (method !== 'tools/call') return { jsonrpc: '2.0', id, error: { code: -32603, message: text, data: marker } };
  const result = { content: [{ type: 'text', text }], isError: true, _meta: marker };
  return { jsonrpc: '2.0', id, result: params?._meta?.[MODERN_VERSION] ? { ...result, resultType: 'complete' } : result };
}
