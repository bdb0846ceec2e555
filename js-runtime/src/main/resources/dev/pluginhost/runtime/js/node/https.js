const { SecureAgent, clientExports } = require('../internal/http/agent.js');

module.exports = clientExports(SecureAgent);
