const { isIP, isIPv4, isIPv6 } = require('../internal/net/address.js');
const { lazyExports } = require('../internal/lazy.js');

const { Socket, connect } = lazyExports(() => require('../internal/net/socket.js'), 'Socket', 'connect');

module.exports = {
  // A host's addresses are tried one after the other. The timeout is Node's, for libraries that race them.
  getDefaultAutoSelectFamily: () => false,
  getDefaultAutoSelectFamilyAttemptTimeout: () => 250,
  Socket,
  Stream: Socket,
  connect,
  createConnection: connect,
  isIP,
  isIPv4,
  isIPv6,
  ...lazyExports(() => require('../internal/net/server.js'), 'Server', 'createServer'),
};
