// Bun.serve, on the server of node:http.
const { Server } = require('../internal/http/server.js');
const { pairsOf } = require('../internal/http/syntax.js');
const { unsupported, unsupportedFunction } = require('../internal/unsupported.js');

/** @typedef {Record<string, any>} Options */

/**
 * @param {string} route
 * @param {string} pathname
 * @returns {Record<string, string> | undefined} its parameters, if it matches
 */
function matchRoute(route, pathname) {
  const [wanted, given] = [route.split('/'), pathname.split('/')];
  /** @type {Record<string, string>} */
  const params = {};
  for (const [index, segment] of wanted.entries()) {
    if (segment === '*' && index < given.length) return params;
    if (segment[0] === ':' && given[index]) params[segment.slice(1)] = decodeURIComponent(given[index]);
    else if (segment !== given[index]) return undefined;
  }
  return wanted.length === given.length ? params : undefined;
}

/**
 * Exact routes come first, then those with parameters, then wildcards; longer ones first in each.
 * @param {string} route
 */
function rank(route) {
  return (route.includes('*') ? 2e6 : route.includes(':') ? 1e6 : 0) - route.length;
}

/** @param {Options} options @param {Request} request @param {BunServer} server @returns {Promise<Response>} */
async function dispatch(options, request, server) {
  const routes = options.routes ?? options.static ?? {};
  const { pathname } = new URL(request.url);
  for (const route of Object.keys(routes).sort((a, b) => rank(a) - rank(b))) {
    const params = matchRoute(route, pathname);
    const entry = routes[route];
    const handler =
      params && (entry instanceof Response || typeof entry === 'function' ? entry : entry[request.method]);
    if (handler)
      return typeof handler === 'function' ? handler(Object.assign(request, { params }), server) : handler.clone();
  }
  return options.fetch ? options.fetch.call(server, request, server) : new Response(null, { status: 404 });
}

/** @param {Response} response @param {any} outgoing */
async function send(response, outgoing) {
  const content = require('../web/body.js').Body.take(/** @type {any} */ (response));
  outgoing.writeHead(response.status, [...response.headers]);
  if (content === null || content instanceof Uint8Array) {
    outgoing.end(content);
    return;
  }
  const reader = /** @type {ReadableStream} */ (response.body).getReader();
  outgoing.once('close', () => reader.cancel().catch(() => {}));
  outgoing.flushHeaders();
  for (let step = await reader.read(); !step.done; step = await reader.read()) {
    if (!outgoing.write(step.value) && !outgoing.destroyed)
      await new Promise((resolve) => outgoing.once('drain', resolve));
  }
  outgoing.end();
}

class BunServer {
  pendingRequests = 0;
  upgrade = unsupportedFunction('A WebSocket in Bun.serve');
  publish = this.upgrade;
  #server = new Server((/** @type {any} */ incoming, /** @type {any} */ outgoing) => this.#handle(incoming, outgoing));
  /** @type {WeakMap<Request, SocketEnd>} */
  #peers = new WeakMap();
  #options;

  /** @param {Options} options */
  constructor(options) {
    if (options.tls) throw unsupported('Bun.serve with TLS');
    const { hostname, unix, port = process.env.BUN_PORT ?? process.env.PORT ?? 3000 } = (this.#options = options);
    this.#server._bind({ host: hostname, port, path: unix });
    this.hostname = hostname ?? 'localhost';
    this.port = unix ? undefined : /** @type {SocketEnd} */ (this.#server.address()).port;
    this.url = new URL(
      unix
        ? `unix://${unix}`
        : `http://${this.hostname.includes(':') ? `[${this.hostname}]` : this.hostname}:${this.port}`,
    );
  }

  /** @param {any} incoming @param {any} outgoing */
  async #handle(incoming, outgoing) {
    const controller = new AbortController();
    this.pendingRequests++;
    outgoing.once('close', () => {
      this.pendingRequests--;
      if (!outgoing.writableFinished) controller.abort();
    });
    try {
      await send(await this.#respond(this.#toRequest(incoming, controller.signal)), outgoing);
    } catch (error) {
      console.error(error);
      if (outgoing.headersSent) outgoing.destroy();
      else outgoing.writeHead(500).end('Something went wrong!');
    }
  }

  /** @param {any} incoming @param {AbortSignal} signal */
  #toRequest(incoming, signal) {
    const { method, url, headers, rawHeaders, socket } = incoming;
    const body = method === 'GET' || method === 'HEAD' ? null : incoming;
    const request = new Request(`http://${headers.host ?? 'localhost'}${url}`, {
      method,
      headers: pairsOf(rawHeaders),
      body,
      signal,
    });
    this.#peers.set(request, { address: socket.remoteAddress, family: socket.remoteFamily, port: socket.remotePort });
    return request;
  }

  /** @param {Request} request */
  #respond(request) {
    return dispatch(this.#options, request, this).catch(this.#options.error);
  }

  /** @param {Request | string} request */
  fetch(request) {
    return this.#respond(request instanceof Request ? request : new Request(new URL(request, this.url)));
  }

  /** @param {Request} request */
  requestIP(request) {
    return this.#peers.get(request) ?? null;
  }

  /** @param {Options} options */
  reload(options) {
    this.#options = { ...this.#options, ...options };
    return this;
  }

  /** Requests never time out here. */
  timeout() {}

  stop(closeActiveConnections = false) {
    const closed = this.#server[Symbol.asyncDispose]();
    if (closeActiveConnections) this.#server.closeAllConnections();
    return closed;
  }

  ref() {
    this.#server.ref();
  }

  unref() {
    this.#server.unref();
  }

  [Symbol.dispose]() {
    this.stop(true);
  }
}

module.exports = { serve: (/** @type {Options} */ options) => new BunServer(options) };
