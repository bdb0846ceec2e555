// http.request. Each request has a connection of its own.
const { IncomingMessage } = require('./incoming.js');
const { MessageReader } = require('./reader.js');
const { OutgoingMessage } = require('./outgoing.js');
const { URL } = require('../../web/url.js');
const { abortError, codedError } = require('../errors.js');
const { guarded, nextTick } = require('../loop.js');
const { statusHasBody, validateHeaderName } = require('./syntax.js');

const hangUp = () => codedError('ECONNRESET', 'socket hang up');

/** @param {any[]} args a URL, options and a callback, each optional @returns {Record<string, any>} */
function mergeOptions(args) {
  const given = args.filter((each) => each && typeof each !== 'function');
  const isUrl = typeof given[0] === 'string' || given[0] instanceof URL;
  return { ...(isUrl && require('../../node/url.js').urlToHttpOptions(new URL(given.shift()))), ...given[0] };
}

class ClientRequest extends OutgoingMessage {
  aborted = false;
  /** @type {InstanceType<typeof IncomingMessage> | null} */
  res = null;
  #failed = false;

  /** @param {any[]} args those of `http.request`. The runtime puts its module's global agent before them. */
  constructor(...args) {
    super();
    /** @type {import('./agent.js').Agent} */
    const defaultAgent = args[0]?.addRequest ? args.shift() : process.getBuiltinModule('node:http').globalAgent;
    const options = mergeOptions(args);
    this.agent = options.agent || defaultAgent;
    this.protocol = options.protocol ?? defaultAgent.protocol;
    this.host = options.hostname ?? options.host ?? 'localhost';
    this.method = (options.method ?? 'GET').toUpperCase();
    this.path = options.path || '/';
    this.#validate(defaultAgent.protocol);

    const port = Number(options.port || defaultAgent.defaultPort);
    const name = this.host.includes(':') ? `[${this.host}]` : this.host;
    this.setHeaders(options.headers);
    if (!this.hasHeader('host')) this.setHeader('Host', port === defaultAgent.defaultPort ? name : `${name}:${port}`);
    if (options.auth && !this.hasHeader('authorization'))
      this.setHeader('Authorization', `Basic ${Buffer.from(options.auth).toString('base64')}`);
    if (typeof args.at(-1) === 'function') this.once('response', args.at(-1));
    if (options.timeout) this.setTimeout(options.timeout);
    this.#watch(options.signal);

    const target = {
      ...options,
      host: this.host,
      port,
      path: options.socketPath,
      signal: undefined,
      timeout: undefined,
    };
    if (options.createConnection && !options.agent) this.onSocket(options.createConnection(target));
    else this.agent.addRequest(this, target);
  }

  /** @param {string} expectedProtocol */
  #validate(expectedProtocol) {
    validateHeaderName(this.method, 'Method');
    if (/[^!-\xff]/.test(this.path))
      throw codedError('ERR_UNESCAPED_CHARACTERS', 'Request path contains unescaped characters', TypeError);
    if (this.protocol !== expectedProtocol) {
      throw codedError(
        'ERR_INVALID_PROTOCOL',
        `Protocol "${this.protocol}" not supported. Expected "${expectedProtocol}"`,
        TypeError,
      );
    }
  }

  /** @param {AbortSignal} [signal] */
  #watch(signal) {
    const abort = () => this.destroy(abortError(signal));
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort);
    this.once('close', () => signal?.removeEventListener('abort', abort));
  }

  /**
   * Called by the agent.
   * @param {any} socket
   * @param {Error} [error]
   */
  onSocket(socket, error) {
    socket?.on('error', (/** @type {Error} */ failure) => this.#fail(failure));
    nextTick(() => {
      if (error) this.#fail(error);
      if (error || this.destroyed) {
        socket?.destroy();
        this.emit('close');
        return;
      }
      this._attach(socket);
      this.emit('socket', socket);
      this.#receive(socket).catch((failure) => socket.destroy(this.#fail(failure)));
    });
  }

  /** @param {Error} error @returns {undefined} */
  #fail(error) {
    if (this.#failed || this.res?.complete) return;
    this.#failed = true;
    if (this.res) this.res.destroy(error);
    else nextTick(() => this.emit('error', error));
  }

  /** @param {any} socket */
  async #receive(socket) {
    const reader = MessageReader.of(socket);
    socket.once('close', () => setImmediate(() => Object.assign(this, { destroyed: true }).emit('close')));
    const response = await this.#readResponse(socket, reader);
    this.res = response;
    if (response.statusCode === 101 || this.method === 'CONNECT') {
      const rest = reader.detach();
      response.complete = true;
      setImmediate(
        () => this.emit(this.method === 'CONNECT' ? 'connect' : 'upgrade', response, socket, rest) || socket.destroy(),
      );
      return;
    }
    guarded(() => this.emit('response', response) || response.resume());
    await response._receive(
      this.method !== 'HEAD' && statusHasBody(response.statusCode) ? reader.readBody(response.headers, Infinity) : [],
    );
    socket.destroy();
  }

  /**
   * Passes over interim responses.
   * @param {any} socket
   * @param {InstanceType<typeof MessageReader>} reader
   */
  async #readResponse(socket, reader) {
    for (;;) {
      const head = await reader.readResponseHead();
      if (head === null) throw socket.errored ?? hangUp();
      const { rawHeaders, ...status } = head;
      if (status.statusCode === 100) this.emit('continue');
      if (status.statusCode >= 200 || status.statusCode === 101)
        return Object.assign(new IncomingMessage(socket, rawHeaders), status, { req: this });
    }
  }

  /** @param {number | undefined} length */
  _describe(length) {
    const body = length !== 0 || ['POST', 'PUT', 'PATCH'].includes(this.method);
    return { startLine: `${this.method} ${this.path} HTTP/1.1`, defaults: { Connection: 'close' }, body, chunks: true };
  }

  /** @param {Error} [error] */
  destroy(error) {
    this.#fail(error ?? hangUp());
    return super.destroy();
  }

  abort() {
    if (this.aborted) return;
    this.aborted = true;
    // As in Node, a request that never got a socket ends without an error.
    this.#failed ||= !this.socket;
    nextTick(() => this.emit('abort'));
    this.destroy();
  }

  /** Tuning that has no effect here. */
  setNoDelay() {}

  setSocketKeepAlive() {}
}

module.exports = { ClientRequest };
