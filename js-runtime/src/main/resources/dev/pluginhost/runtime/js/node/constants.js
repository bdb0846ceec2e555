const { errno, signals } = require('../internal/os-constants.js');

module.exports = { ...require('../internal/fs/constants.js'), ...errno, ...signals };
