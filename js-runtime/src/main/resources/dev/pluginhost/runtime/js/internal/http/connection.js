// A server's side of one connection: its requests, one after another.
const STATUS_CODES = require('./status-codes.js');
const { IncomingMessage } = require('./incoming.js');
const { MessageReader, malformed } = require('./reader.js');
const { OutgoingMessage } = require('./outgoing.js');
const { codedError } = require('../errors.js');
const { guarded } = require('../loop.js');
const { statusHasBody, validateHeaderValue } = require('./syntax.js');

class ServerResponse extends OutgoingMessage {
  statusCode = 200;
  /** @type {string | undefined} */
  statusMessage;
  sendDate = true;

  /** @param {InstanceType<typeof IncomingMessage>} request */
  constructor(request) {
    super();
    this.req = request;
    this.shouldKeepAlive = request.httpVersion === '1.1' && !/close/i.test(request.headers.connection ?? '');
  }

  /** @param {number} status @param {any[]} rest a reason phrase, headers, or both */
  writeHead(status, ...rest) {
    if (this.headersSent)
      throw codedError('ERR_HTTP_HEADERS_SENT', 'Cannot write headers after they are sent to the client');
    if (!(status >= 100 && status <= 999))
      throw codedError('ERR_HTTP_INVALID_STATUS_CODE', `Invalid status code: ${status}`, RangeError);
    this.statusCode = status;
    if (typeof rest[0] === 'string') this.statusMessage = rest.shift();
    this.setHeaders(rest.at(-1));
    this.headersSent = true;
    return this;
  }

  get _dropsBody() {
    return this.req.method === 'HEAD' || !statusHasBody(this.statusCode);
  }

  _describe() {
    // Middleware replaces writeHead to learn when the headers are final.
    if (!this.headersSent) this.writeHead(this.statusCode);
    this.statusMessage ||= STATUS_CODES[this.statusCode] ?? 'unknown';
    validateHeaderValue('statusMessage', this.statusMessage);
    this.shouldKeepAlive &&= !/close/i.test(this.getHeader('connection') ?? '');
    return {
      startLine: `HTTP/1.1 ${this.statusCode} ${this.statusMessage}`,
      defaults: {
        ...(this.sendDate && { Date: new Date().toUTCString() }),
        Connection: this.shouldKeepAlive ? 'keep-alive' : 'close',
      },
      body: !this._dropsBody,
      chunks: this.req.httpVersion === '1.1',
    };
  }
}

/** @param {any} socket @param {import('./reader.js').Head} head */
function parseRequest(socket, { startLine, rawHeaders }) {
  const [, method, url, httpVersion] = /^([A-Z-]+) (\S+) HTTP\/(1\.[01])$/.exec(startLine) ?? [];
  if (!method) throw malformed('Invalid request line');
  return Object.assign(new IncomingMessage(socket, rawHeaders), { method, url, httpVersion });
}

/**
 * @param {import('./server.js').Server} server
 * @param {InstanceType<typeof IncomingMessage>} request
 * @param {AsyncIterable<Buffer>} body
 * @returns {Promise<boolean>} whether the connection can be used again
 */
async function respond(server, request, body) {
  const { socket } = request;
  const response = new ServerResponse(request);
  const { promise: over, resolve } = Promise.withResolvers();
  response._attach(socket);
  response.once('finish', resolve);
  socket.once('close', resolve);
  if (/100-continue/i.test(request.headers.expect ?? '')) socket.write('HTTP/1.1 100 Continue\r\n\r\n');
  guarded(() => server.emit('request', request, response));
  const received = request._receive(body);
  await over;
  socket.removeListener('close', resolve);
  if (response.writableFinished) request.resume();
  else request.destroy(codedError('ECONNRESET', 'aborted'));
  response.destroyed = true;
  guarded(() => response.emit('close'));
  await received;
  return response.shouldKeepAlive && request.complete;
}

/**
 * @param {import('./server.js').Server} server
 * @param {any} socket
 * @param {Set<unknown>} idle the sockets between requests
 */
async function serve(server, socket, idle) {
  const reader = MessageReader.of(socket);
  const destroy = () => socket.destroy();
  socket.on('error', destroy);
  try {
    for (let reusable = true; reusable;) {
      idle.add(socket);
      const head = await reader.readHead().finally(() => idle.delete(socket));
      if (head === null) break;
      const request = parseRequest(socket, head);
      const change = request.method === 'CONNECT' ? 'connect' : request.headers.upgrade && 'upgrade';
      if (change && server.listenerCount(change) > 0) {
        socket.removeListener('error', destroy);
        const rest = reader.detach();
        setImmediate(() => server.emit(change, request, socket, rest));
        return;
      }
      reusable = (await respond(server, request, reader.readBody(request.headers, 0))) && server.listening;
    }
  } catch (error) {
    if (server.emit('clientError', error, socket)) return;
    const status = error.code === 'HPE_HEADER_OVERFLOW' ? 431 : 400;
    if (socket.writable) socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`);
  }
  socket.destroySoon();
}

module.exports = { ServerResponse, serve };
