const { promises } = require('../stream.js');

module.exports = promises;
