const EventEmitter = require('../../node/events.js');

/** Makes a request's connection. It keeps none alive, whatever its options say. */
class Agent extends EventEmitter {
  /** @param {Record<string, any>} [options] */
  constructor(options = {}) {
    super();
    this.options = options;
    this.protocol = 'http:';
    this.defaultPort = 80;
    this.maxSockets = Infinity;
    this.sockets = {};
    this.freeSockets = {};
    this.requests = {};
  }

  /** @param {import('./client.js').ClientRequest} request @param {object} options */
  addRequest(request, options) {
    this.createSocket(request, { ...options, ...this.options }, (error, socket) =>
      request.onSocket(socket, error ?? undefined),
    );
  }

  /**
   * @param {unknown} _request
   * @param {object} options
   * @param {(error: Error | null, socket?: unknown) => void} callback
   */
  createSocket(_request, options, callback) {
    const socket = this.createConnection(options, callback);
    if (socket) callback(null, socket);
  }

  /**
   * A subclass may call back instead of returning.
   * @param {object} options
   * @param {Function} [_callback]
   * @returns {unknown}
   */
  createConnection(options, _callback) {
    return require('../net/socket.js').connect(options);
  }

  /** @param {{host?: string, port?: number, localAddress?: string, socketPath?: string}} [options] */
  getName({ host, port, localAddress, socketPath } = {}) {
    return [host || 'localhost', port ?? '', localAddress ?? '', ...(socketPath ? [socketPath] : [])].join(':');
  }

  destroy() {}
}

class SecureAgent extends Agent {
  /** @param {Record<string, any>} [options] */
  constructor(options) {
    super(options);
    this.protocol = 'https:';
    this.defaultPort = 443;
  }

  /** @param {object} options */
  createConnection(options) {
    return require('../net/tls-socket.js').connect(options);
  }
}

/**
 * The client functions that node:http and node:https both export.
 * @param {typeof Agent} AgentClass
 */
function clientExports(AgentClass) {
  const globalAgent = new AgentClass();
  /** @param {unknown[]} args */
  const request = (...args) => new (require('./client.js').ClientRequest)(globalAgent, ...args);
  return { Agent: AgentClass, globalAgent, request, get: (/** @type {unknown[]} */ ...args) => request(...args).end() };
}

module.exports = { Agent, SecureAgent, clientExports };
