const { Agent, clientExports } = require('../internal/http/agent.js');
const { MAX_HEADER_SIZE, validateHeaderName, validateHeaderValue } = require('../internal/http/syntax.js');
const { lazyExports } = require('../internal/lazy.js');

module.exports = {
  METHODS: ['CONNECT', 'DELETE', 'GET', 'HEAD', 'OPTIONS', 'PATCH', 'POST', 'PUT', 'TRACE'],
  STATUS_CODES: require('../internal/http/status-codes.js'),
  maxHeaderSize: MAX_HEADER_SIZE,
  validateHeaderName,
  validateHeaderValue,
  ...clientExports(Agent),
  ...lazyExports(() => require('../internal/http/client.js'), 'ClientRequest'),
  ...lazyExports(() => require('../internal/http/connection.js'), 'ServerResponse'),
  ...lazyExports(() => require('../internal/http/incoming.js'), 'IncomingMessage'),
  ...lazyExports(() => require('../internal/http/outgoing.js'), 'OutgoingMessage'),
  ...lazyExports(() => require('../internal/http/server.js'), 'Server', 'createServer'),
  ...lazyExports(() => require('../web/events.js'), 'CloseEvent', 'MessageEvent'),
  ...lazyExports(() => require('../web/web-socket.js'), 'WebSocket'),
};
