const { lazyExports } = require('../internal/lazy.js');

module.exports = {
  DEFAULT_MIN_VERSION: 'TLSv1.2',
  DEFAULT_MAX_VERSION: 'TLSv1.3',
  ...lazyExports(() => require('../internal/net/tls-socket.js'), 'TLSSocket', 'connect'),
};
