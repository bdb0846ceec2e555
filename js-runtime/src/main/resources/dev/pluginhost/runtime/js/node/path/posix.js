module.exports = require('../path.js').posix;
