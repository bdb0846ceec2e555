module.exports = require('library/punycode/punycode.js');
